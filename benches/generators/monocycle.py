"""Prints an input: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
for _ in range({"small": 4, "judge": 30, "large": 3200}[size]):
    rows, cols = (rng.randint(1, 6), rng.randint(2, 6)) if size == "small" else (25, 25)
    density = rng.uniform(0.05, 0.35)
    cells = rng.choices(".#", [1 - density, density], k=rows * cols)
    start, target = rng.sample(range(rows * cols), 2)
    cells[start], cells[target] = "S", "T"
    print(rows, cols)
    for r in range(rows):
        print("".join(cells[r * cols : (r + 1) * cols]))
print(0, 0)
