"""Prints an input: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
cases = {"small": 4, "judge": 3, "large": 400}[size]
print(cases)
for _ in range(cases):
    rows, cols = (rng.randint(1, 6), rng.randint(1, 6)) if size == "small" else (8, 8)
    cells = rng.choices([0, 6], [7, 1], k=rows * cols)
    cameras = rng.randint(0, min(4, rows * cols)) if size == "small" else 8
    for place in rng.sample(range(rows * cols), cameras):
        cells[place] = rng.choices(range(1, 6), [3, 2, 3, 3, 1])[0]
    print(rows, cols)
    for r in range(rows):
        print(*cells[r * cols : (r + 1) * cols])
