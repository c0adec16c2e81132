"""Print one chase input: chase.py SEED small|judge|large."""
import math
import random
import sys

Cell = tuple[int, int]
Grid = list[list[str]]


def scattered(rng: random.Random, rows: int, cols: int) -> Grid:
    density = rng.choice([0, 0.1, 0.2, 0.3])
    grid = [["*" if rng.random() < density else "." for _ in range(cols)] for _ in range(rows)]
    for mark, at in zip("FC", rng.sample(range(rows * cols), 2)):
        grid[at // cols][at % cols] = mark
    return grid


def meet_early(grid: Grid) -> bool:
    """Whether the two share a cell within 500 minutes."""
    free = {complex(c, r): x for r, row in enumerate(grid) for c, x in enumerate(row) if x != "*"}
    walkers = [(at, -1j) for at, mark in free.items() if mark in "FC"]
    for _ in range(500):
        walkers = [(at + d, d) if at + d in free else (at, d * 1j) for at, d in walkers]
        if walkers[0][0] == walkers[1][0]:
            return True
    return False


def circuit(rng: random.Random, grid: Grid, low: int, high: int) -> list[Cell]:
    """Lay a closed route of clockwise laps in the square low..high; return its cell at each minute.

    No even row or column is used twice, so no obstacle is in the way of another stretch.
    Only the first lap reaches the sides of the square.
    """
    count = (high - low) // 4 - 2
    near, far = range(low + 4, high, 2)[:count], range(high - 4, low, -2)[:count]
    tops, lefts = ([low] + rng.sample(near, count) for _ in range(2))
    bottoms, rights = ([high] + rng.sample(far, count) for _ in range(2))
    r, c, path = bottoms[-1], low, []
    for top, right, bottom, left in zip(tops, rights, bottoms, lefts[1:] + [low]):
        for dr, dc, line in (-1, 0, top), (0, 1, right), (1, 0, bottom), (0, -1, left):
            path.append((r, c))
            while (r if dr else c) != line:
                r, c = r + dr, c + dc
                path.append((r, c))
            grid[r + dr][c + dc] = "*"
    return path


def long_chase(rng: random.Random, n: int) -> Grid:
    """Two long routes that cross in just two cells, redrawn until they meet near minute 10^8."""
    while True:
        grid = [["."] * (2 * n) for _ in range(2 * n)]
        farmer, cows = circuit(rng, grid, 2, n + 2), circuit(rng, grid, n, 2 * n - 2)
        head_start = 2 * rng.randrange(40) + 1  # odd, or the two could never coincide
        cows = cows[head_start:] + cows[:head_start]
        period = math.lcm(len(farmer), len(cows))
        meetings = [
            minute
            for cell in set(farmer) & set(cows)
            for minute in range(farmer.index(cell), period, len(farmer))
            if cows[minute % len(cows)] == cell
        ]
        if 120_000_000 < min(meetings, default=0) < 160_000_000:
            for mark, (r, c) in ("F", farmer[0]), ("C", cows[0]):
                grid[r][c] = mark
            return grid


def main(rng: random.Random, size: str) -> None:
    if size == "large":
        grid = long_chase(rng, 240)
    else:
        rows, cols = {"small": (rng.randint(1, 6), rng.randint(2, 6)), "judge": (10, 10)}[size]
        grid = scattered(rng, rows, cols)
        if size == "judge" and rng.random() < 0.6:  # most random maps of this size answer 0
            while not meet_early(grid):
                grid = scattered(rng, rows, cols)
    print("\n".join(map("".join, grid)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
