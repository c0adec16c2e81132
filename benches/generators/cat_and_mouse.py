"""Print one Cat and mouse input: cat_and_mouse.py SEED small|judge|large."""
import random
import sys

Cell = tuple[int, int]
Room = tuple[int, int, list[list[str]]]


def tiny(rng: random.Random) -> Room:
    rows, cols = rng.randint(1, 5), rng.randint(3, 5)
    grid = [rng.choices(".#", [10, rng.choice([0, 2, 5])], k=cols) for _ in range(rows)]
    spots = rng.sample([(r, c) for r in range(rows) for c in range(cols)], 3)
    if rng.random() < 0.35:  # wall the food in, so that only the chase is left
        for r, c in around(spots[2]):
            if 0 <= r < rows and 0 <= c < cols:
                grid[r][c] = "#"
    for (r, c), mark in zip(spots, "MCF"):
        grid[r][c] = mark
    return rng.randint(1, 3), rng.randint(1, 3), grid


def around(cell: Cell) -> list[Cell]:
    r, c = cell
    return [(r - 1, c), (r, c + 1), (r + 1, c), (r, c - 1)]


def hall(rng: random.Random, side: int, mouse: int, cat: int, sealed: bool) -> Room:
    """One connected floor with scattered walls; both animals start far from the food."""
    while True:
        cells = [(r, c) for r in range(side) for c in range(side)]
        floor = set(rng.sample(cells, side * side * 4 // 5))
        if sealed:
            floor -= {(0, 0), (0, 1), (1, 0)}
        order = [min(floor)]
        floor.remove(order[0])
        for cell in order:
            for near in around(cell):
                if near in floor:
                    floor.remove(near)
                    order.append(near)
        if len(order) > side * side * 3 // 4:
            break
    grid = [["#"] * side for _ in range(side)]
    for r, c in order:
        grid[r][c] = "."
    spots = rng.sample(order[-len(order) // 3:], 2) + [(0, 0) if sealed else order[0]]
    for (r, c), mark in zip(spots, "MCF"):
        grid[r][c] = mark
    return mouse, cat, grid


def main(seed: int, size: str) -> None:
    rng = random.Random(seed)
    if size == "small":
        rooms = [tiny(rng) for _ in range(rng.randint(1, 4))]
    else:
        side = {"judge": 16, "large": 32}[size]
        plans = [(3, 2, False), (2, 3, False), (2, 2, False), (2, 2, True)]
        rng.shuffle(plans)
        rooms = [hall(rng, side, *plan) for plan in plans]
    print(len(rooms))
    for mouse, cat, grid in rooms:
        print(len(grid), len(grid[0]), mouse, cat)
        print("\n".join("".join(row) for row in grid))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
