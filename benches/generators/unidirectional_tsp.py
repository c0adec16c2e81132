"""Prints an input: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
for _ in range({"small": 4, "judge": 50, "large": 4000}[size]):
    rows, cols = (rng.randint(1, 5), rng.randint(1, 7)) if size == "small" else (10, 100)
    top = rng.choice([2, 9, 999])
    print(rows, cols)
    for _ in range(rows):
        print(" ".join(map(str, rng.choices(range(-top, top + 1), k=cols))))
