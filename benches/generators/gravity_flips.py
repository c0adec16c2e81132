"""Prints an input for gravity-flips: generate.py SEED small|judge|large."""

import random
import sys


def main(rng: random.Random, size: str) -> None:
    small = (rng.randint(4, 8), rng.randint(3, 9))
    rows, cols = {"small": small, "judge": (500, 500), "large": (2400, 2400)}[size]
    world = [["."] * cols for _ in range(rows)]
    for _ in range(rows * cols // 20):  # ledges
        row, col = rng.randrange(rows), rng.randrange(cols)
        for c in range(col, min(col + rng.randint(1, 7), cols)):
            world[row][c] = "#"
    for row in (0, rows - 1):
        world[row] = rng.choices("#.", [9, 1] if size == "small" else [99, 1], k=cols)
    if size == "small":
        world[rng.randint(1, rows - 2)][0] = "C"
        world[rng.randint(1, rows - 2)][cols - 1] = "D"
    else:  # each stands on a long ledge, in opposite corners
        for mark, row, col in (("C", 20, 20), ("D", rows - 20, cols - 20)):
            world[row][col - 15 : col + 16] = "." * 15 + mark + "." * 15
            world[row + 1][col - 15 : col + 16] = "#" * 31
    print(rows, cols)
    for line in world:
        print("".join(line))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
