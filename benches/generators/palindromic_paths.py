"""Prints an input: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
n = {"small": rng.randint(1, 9), "judge": 500, "large": 850}[size]
grid = [rng.choices("ABC", [16, 3, 1], k=n) for _ in range(n)]
# Equal letters in the corners, so that the count is rarely zero.
corner = 1 if size == "small" else 4
for r in range(corner):
    for c in range(corner):
        grid[r][c] = grid[-1 - r][-1 - c] = "A"
print(n)
for row in grid:
    print("".join(row))
