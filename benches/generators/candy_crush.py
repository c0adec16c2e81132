"""Prints an input for candy-crush: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
cases = {"small": 3, "judge": 5, "large": 1200}[size]
print(cases)
for _ in range(cases):
    rows, cols = (rng.randint(3, 8), rng.randint(3, 8)) if size == "small" else (50, 50)
    kinds = [str(k) for k in rng.sample(range(1, 2001), rng.randint(3, 6))]
    print(rows, cols)
    for _ in range(rows):
        print(" ".join(rng.choices(kinds, k=cols)))
