"""Print one guard input: guard.py SEED small|judge|large."""
import random
import sys

Grid = list[list[str]]


def scattered(rng: random.Random, rows: int, cols: int, density: float) -> Grid:
    return [["#" if rng.random() < density else "." for _ in range(cols)] for _ in range(rows)]


def long_patrol(rng: random.Random, side: int) -> Grid:
    """Carve clockwise laps, using no even row or column twice, and then a way out to the west."""
    grid = scattered(rng, side, side, 0.05)
    count = side // 4 - 1
    near, far = range(2, side, 2)[:count], range(side - 2, 0, -2)[:count]
    tops, rights, bottoms, lefts = (rng.sample(lines, count) for lines in (near, far, far, near))
    r, c = start = side // 2, lefts[0]
    for top, right, bottom, left in zip(tops, rights, bottoms, lefts[1:] + [0]):
        for dr, dc, line in (-1, 0, top), (0, 1, right), (1, 0, bottom), (0, -1, left):
            while (r if dr else c) != line:
                r, c = r + dr, c + dc
                grid[r][c] = "."
            if c > 0:
                grid[r + dr][c + dc] = "#"
    grid[start[0]][start[1]] = "^"
    return grid


def main(rng: random.Random, size: str) -> None:
    if size == "small" and rng.random() < 0.7:
        rows, cols = (rng.choice([1, 2, 3, 5, 6, 7, 8, 9, 9]) for _ in range(2))
        grid = scattered(rng, rows, cols, rng.choice([0.15, 0.25, 0.35, 0.45]))
        grid[rng.randrange(rows // 2, rows)][rng.randrange(cols // 2 + 1)] = "^"
    else:
        grid = long_patrol(rng, {"small": rng.choice([8, 10, 12]), "judge": 130, "large": 360}[size])
    print("\n".join(map("".join, grid)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
