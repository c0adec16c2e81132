"""Prints an input: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
cases = {"small": 3, "judge": 5, "large": 50}[size]
print(cases)
for _ in range(cases):
    if size == "small":
        rows, cols, days = rng.randint(1, 7), rng.randint(1, 7), rng.randint(0, 12)
    else:
        rows, cols, days = 100, 100, rng.randint(50, 100)
    print(rows, cols, days)
    weights = [rng.randint(1, 10) for _ in range(3)]
    for _ in range(rows):
        print("".join(rng.choices("RSP", weights, k=cols)))
