"""Prints an input: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
if size == "small":
    rows, cols = rng.randint(1, 7), rng.randint(2, 7)
else:
    rows = cols = 50 if size == "judge" else 1900
grid = [[15] * cols for _ in range(rows)]
for r in range(rows):
    for c in range(cols):
        if r == 0 and c == 0:
            continue  # A closed corner, so that there are at least two rooms.
        if c + 1 < cols and rng.random() < 0.45:
            grid[r][c] -= 4
            grid[r][c + 1] -= 1
        if r + 1 < rows and rng.random() < 0.45:
            grid[r][c] -= 8
            grid[r + 1][c] -= 2
print(cols, rows)
for row in grid:
    print(" ".join(map(str, row)))
