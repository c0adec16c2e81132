"""Prints an input: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
n = {"small": rng.choice([3, 5, 7, 9]), "judge": 499, "large": 2001}[size]
print(n)
for r in range(n):
    row = rng.choices(range(1001), k=n)
    if r == n // 2:
        row[n // 2] = 0
    print(" ".join(map(str, row)))
