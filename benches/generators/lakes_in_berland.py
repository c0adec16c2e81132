"""Prints an input for lakes-in-berland: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
rows, cols, k = {
    "small": (rng.randint(5, 14), rng.randint(5, 14), rng.randint(0, 3)),
    "judge": (50, 50, rng.randint(0, 50)),
    "large": (2400, 2400, rng.randint(0, 50)),
}[size]
grid = [rng.choices(".*", [45, 55], k=cols) for _ in range(rows)]
# There must be at least k lakes, so plant that many of one cell each.
spots = [(r, c) for r in range(1, min(rows, 50) - 1, 2) for c in range(1, min(cols, 50) - 1, 2)]
for r, c in rng.sample(spots, k):
    grid[r][c] = "."
    grid[r - 1][c] = grid[r + 1][c] = grid[r][c - 1] = grid[r][c + 1] = "*"
print(rows, cols, k)
for row in grid:
    print("".join(row))
