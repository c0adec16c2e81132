"""Prints an input for national-railway: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
rows, cols, top = {
    "small": (rng.randint(2, 7), rng.randint(2, 7), 100),
    "judge": (1000, 1000, 10**9),
    "large": (2500, 2500, 10**5),
}[size]
print(rows, cols, rng.randint(1, 20 if size == "small" else top // 1000))
for _ in range(rows):
    print(" ".join(map(str, rng.choices(range(1, top + 1), k=cols))))
