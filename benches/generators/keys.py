"""Print one Keys and Doors input: keys.py SEED small|judge|large."""
import random
import sys

KEYS = "abcdefghij"


def tiny(rng: random.Random) -> str:
    rows, cols = rng.randint(2, 5), rng.randint(2, 6)
    keys = "".join(rng.sample(KEYS, rng.randint(1, 3)))
    cells = rng.choices([".", "*", *keys, *keys.upper()], [6.0, 3.0] + [3 / len(keys)] * 2 * len(keys), k=rows * cols)
    start, goal = rng.sample(range(rows * cols) if rng.random() < 0.3 else [0, rows * cols - 1], 2)
    cells[start], cells[goal] = "@", "^"
    limit = rng.choice([rng.randint(1, rows + cols + 2), 30, 10**9])
    return "\n".join([f"{rows} {cols} {limit}"] + ["".join(cells[r * cols:(r + 1) * cols]) for r in range(rows)])


def vault(rng: random.Random, side: int) -> str:
    """The exit ends a corridor of all ten doors, so every key is needed."""
    grid = [rng.choices(".*", [85, 15], k=side) for _ in range(side)]
    grid[-2][:11] = "*" * 11
    grid[-1][:13] = "^" + "".join(rng.sample(KEYS.upper(), 10)) + ".."
    floor = [(r, c) for r in range(1, side - 3) for c in range(1, side - 1) if grid[r][c] == "."]
    items = "@" + KEYS + KEYS.upper()
    for (r, c), item in zip(rng.sample(floor, len(items)), items):
        grid[r][c] = item
    limit = rng.choice([rng.randint(3 * side, 5 * side), 10**9])
    return "\n".join([f"{side} {side} {limit}"] + ["".join(row) for row in grid])


def main(seed: int, size: str) -> None:
    rng = random.Random(seed)
    if size == "small":
        cases = [tiny(rng) for _ in range(rng.randint(1, 6))]
    else:
        count, side = {"judge": (20, 20), "large": (12, 50)}[size]
        cases = [vault(rng, side) for _ in range(count)]
    print("\n\n".join(cases))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
