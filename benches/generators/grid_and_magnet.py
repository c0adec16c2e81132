"""Prints an input for grid-and-magnet: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
rows, cols = {
    "small": (rng.randint(1, 10), rng.randint(1, 10)),
    "judge": (1000, 1000),
    "large": (2800, 2800),
}[size]
magnets = rng.choice([5, 15, 40]) if size == "small" else 12
grid = [rng.choices(".#", [100 - magnets, magnets], k=cols) for _ in range(rows)]
grid[rng.randrange(rows)][rng.randrange(cols)] = "."
print(rows, cols)
for row in grid:
    print("".join(row))
