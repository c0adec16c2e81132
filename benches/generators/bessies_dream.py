"""Prints an input: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
if size == "small":
    rows, cols = rng.randint(2, 9), rng.randint(2, 9)
else:
    rows = cols = 1000 if size == "judge" else 1300
grid = [rng.choices("01234", [2, 6, 3, 3, 5], k=cols) for _ in range(rows)]
# Pink corners, wider on a big maze so that it is rarely closed at once.
corner = 1 if size == "small" else 5
for r in range(corner):
    for c in range(corner):
        grid[r][c] = grid[-1 - r][-1 - c] = "1"
print(rows, cols)
for row in grid:
    print(" ".join(row))
