"""Prints an input for wizard-in-maze: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
rows, cols = {
    "small": (rng.randint(2, 12), rng.randint(2, 12)),
    "judge": (1000, 1000),
    "large": (1600, 1600),
}[size]
walls = rng.choice([40, 60, 80]) if size == "small" else 50
grid = [rng.choices(".#", [100 - walls, walls], k=cols) for _ in range(rows)]
start = (rng.randrange(rows // 8 + 1), rng.randrange(cols // 8 + 1))
goal = (rows - 1 - rng.randrange(rows // 8 + 1), cols - 1 - rng.randrange(cols // 8 + 1))
print(rows, cols)
for r, c in (start, goal):
    grid[r][c] = "."
    print(r + 1, c + 1)
for row in grid:
    print("".join(row))
