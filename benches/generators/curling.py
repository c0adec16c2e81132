"""Print one Curling 2.0 input: curling.py SEED small|judge|large."""
import random
import sys


def board(rng: random.Random, width: int, height: int, blocks: float, ends: list[int]) -> str:
    cells = rng.choices("10", [blocks, 1 - blocks], k=width * height)
    cells[ends[0]], cells[ends[1]] = "2", "3"
    return "\n".join([f"{width} {height}"] + [" ".join(cells[r * width:(r + 1) * width]) for r in range(height)])


def tiny(rng: random.Random) -> str:
    if rng.random() < 0.2:  # a long lane, where the limit of ten throws decides
        width = rng.randint(11, 16)
        return board(rng, width, 1, 0.75, rng.sample([0, width - 1], 2))
    width, height = rng.randint(2, 8), rng.randint(1, 8)
    ends = rng.sample(range(width * height), 2)
    middle = height // 2 * width + width // 2
    if middle not in ends and rng.random() < 0.7:
        ends[0] = middle
    return board(rng, width, height, rng.choice([0.3, 0.4, 0.5]), ends)


def full(rng: random.Random) -> str:
    start = rng.randint(6, 13) * 20 + rng.randint(6, 13)
    goal = (start + rng.randint(1, 399)) % 400
    return board(rng, 20, 20, rng.uniform(0.2, 0.5), [start, goal])


def main(seed: int, size: str) -> None:
    rng = random.Random(seed)
    for _ in range({"small": rng.randint(1, 6), "judge": 100, "large": 8000}[size]):
        print(tiny(rng) if size == "small" else full(rng))
    print("0 0")


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
