"""Print one Ski run input: ski_run.py SEED small|judge|large."""
import random
import sys

TOP = 10**9
Mountain = tuple[list[list[int]], list[int]]


def snake(rng: random.Random, rows: int, cols: int) -> list[list[int]]:
    """One run from the top left through every cell, to and fro; it drops by 1 to 3 a step, and a few times by 4 to 9."""
    drops = rng.choices([1, 2, 3], k=rows * cols)
    for _ in range(5):
        drops[rng.randrange(len(drops))] = rng.randint(4, 9)
    height, grid = sum(drops), []
    for r in range(rows):
        row = []
        for drop in drops[r * cols:(r + 1) * cols]:
            height -= drop
            row.append(height)
        grid.append(row[::-1] if r % 2 else row)
    return grid


def hillside(rng: random.Random, side: int) -> list[list[int]]:
    """A rough slope that falls towards the bottom right."""
    return [[10 * (2 * side - r - c) + rng.randrange(30) for c in range(side)] for r in range(side)]


def tiny(rng: random.Random) -> Mountain:
    rows, cols = rng.randint(1, 5), rng.randint(1, 5)
    if rng.random() < 0.25:
        grid, top = snake(rng, rows, cols), 10
    else:
        top = rng.choice([1, 4, 20, TOP])
        grid = [[rng.randint(0, top) for _ in range(cols)] for _ in range(rows)]
    return grid, [rng.choice([TOP, rng.randint(1, top)]) for _ in range(rng.randint(1, 3))]


def main(seed: int, size: str) -> None:
    rng = random.Random(seed)
    if size == "small":
        mountains = [tiny(rng) for _ in range(rng.randint(1, 3))]
    else:
        side, rough, skiers = {"judge": (300, 200, 3), "large": (1000, 600, 10)}[size]
        mountains = [
            (snake(rng, side, side), [TOP, *rng.sample(range(2, 14), skiers - 1)]),
            (hillside(rng, rough), [TOP, *rng.sample(range(12, 36), skiers - 1)]),
        ]
    print(len(mountains))
    for grid, nerves in mountains:
        print(len(grid), len(grid[0]), len(nerves))
        for row in grid:
            print(" ".join(map(str, row)))
        print(*nerves)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
