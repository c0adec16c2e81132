"""Prints an input for cherry-pickup: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
cases = {"small": 4, "judge": 3, "large": 130}[size]
print(cases)
for _ in range(cases):
    rows, cols = (rng.randint(2, 7), rng.randint(2, 7)) if size == "small" else (70, 70)
    print(rows, cols)
    for _ in range(rows):
        print(*(rng.randint(0, 100) for _ in range(cols)))
