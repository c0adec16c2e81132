"""Print one Reindeer Maze input: reindeer.py SEED small|judge|large."""
import random
import sys


def tiny(rng: random.Random) -> list[list[str]]:
    rows = rng.randint(1, 7)
    cols = rng.randint(2 if rows == 1 else 1, 7)
    walls = rng.choice([0, 0.1, 0.2, 0.4])
    pillars = rng.random() < 0.5  # regular pillars make tied routes common
    grid = [["#" if rng.random() < walls or (pillars and r % 2 and c % 2) else "." for c in range(cols)]
            for r in range(rows)]
    for index, mark in zip(rng.sample(range(rows * cols), 2), "SE"):
        grid[index // cols][index % cols] = mark
    fence = ["#"] * (cols + 2)
    return [fence] + [["#", *row, "#"] for row in grid] + [fence]


def maze(rng: random.Random, side: int) -> list[list[str]]:
    """A depth-first maze with extra holes, so that it has loops."""
    grid = [["#"] * side for _ in range(side)]
    grid[side - 2][1] = "S"
    stack = [(side - 2, 1)]
    while stack:
        r, c = stack[-1]
        fresh = [(y, x) for y, x in ((r - 2, c), (r + 2, c), (r, c - 2), (r, c + 2))
                 if 0 < y < side and 0 < x < side and grid[y][x] == "#"]
        if not fresh:
            stack.pop()
            continue
        y, x = rng.choice(fresh)
        grid[y][x] = grid[(r + y) // 2][(c + x) // 2] = "."
        stack.append((y, x))
    for r in range(1, side - 1):
        for c in range(1 + r % 2, side - 1, 2):
            if rng.random() < 0.12:
                grid[r][c] = "."
    grid[1][side - 2] = "E"
    return grid


def main(seed: int, size: str) -> None:
    rng = random.Random(seed)
    grid = tiny(rng) if size == "small" else maze(rng, {"judge": 141, "large": 1401}[size])
    print("\n".join("".join(row) for row in grid))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
