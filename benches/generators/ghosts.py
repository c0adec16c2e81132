"""Print one input for ghosts. Usage: ghosts.py SEED small|judge|large"""
import random
import sys

Cell = tuple[int, int]


def corridors(rng: random.Random, width: int, height: int, loops: float) -> set[Cell]:
    """Connected floor with no open 2x2 block; loops is the chance of joining two corridors."""
    floor: set[Cell] = set()
    edge = [(rng.randint(1, height - 2), rng.randint(1, width - 2))]
    while edge:
        r, c = edge.pop(rng.randrange(max(len(edge) - 4, 0), len(edge)))
        if not (0 < r < height - 1 and 0 < c < width - 1) or (r, c) in floor:
            continue
        near = [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
        block = any({(y, c), (r, x), (y, x)} <= floor for y in (r - 1, r + 1) for x in (c - 1, c + 1))
        if not block and (len(floor.intersection(near)) < 2 or rng.random() < loops):
            floor.add((r, c))
            edge += near
    return floor


def house(rng: random.Random, size: str) -> list[str]:
    while True:
        if size == "small":
            width, height, ghosts = rng.randint(4, 8), rng.randint(3, 6), rng.randint(1, 3)
        elif size == "judge":
            width, height, ghosts = 16, 16, rng.choice([1, 2, 3, 3, 3])
        else:
            width, height, ghosts = 21, 21, 3
        if size == "small" and rng.random() < 0.5:  # open rooms and walled-off parts
            inside = [(r, c) for r in range(1, height - 1) for c in range(1, width - 1)]
            floor = sorted(rng.sample(inside, rng.randint(len(inside) // 2, len(inside))))
        else:
            floor = sorted(corridors(rng, width, height, 0.05))
        if len(floor) >= 2 * ghosts:
            break
    spots = rng.sample(floor, 2 * ghosts)
    if size == "large":  # from the top rows to the bottom ones, so the search covers most states
        spots = rng.sample(floor[:25], ghosts) + rng.sample(floor[-25:], ghosts)
    cells = dict.fromkeys(floor, " ") | dict(zip(spots, "abc"[:ghosts] + "ABC"[:ghosts]))
    rows = ["".join(cells.get((r, c), "#") for c in range(width)) for r in range(height)]
    return [f"{width} {height} {ghosts}", *rows]


def generate(rng: random.Random, size: str) -> list[str]:
    count = {"small": rng.randint(1, 3), "judge": 10, "large": 1}[size]
    return [line for _ in range(count) for line in house(rng, size)] + ["0 0 0"]


if __name__ == "__main__":
    print("\n".join(generate(random.Random(int(sys.argv[1])), sys.argv[2])))
