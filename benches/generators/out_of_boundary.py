"""Prints an input for out-of-boundary: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
cases, low, high = {"small": (6, 1, 6), "judge": (10, 30, 50), "large": (1900, 30, 50)}[size]
print(cases)
for _ in range(cases):
    rows, cols = rng.randint(low, high), rng.randint(low, high)
    print(rows, cols, rng.randint(low - 1, high), rng.randrange(rows), rng.randrange(cols))
