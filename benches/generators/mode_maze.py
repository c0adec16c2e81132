"""Prints an input for mode-maze: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
x, y = {
    "small": (rng.randint(1, 12), rng.randint(1, 12)),
    "judge": (rng.randint(5, 15), rng.randint(700, 800)),
    "large": (rng.randint(50, 70), rng.randint(900, 950)),
}[size]
# A multiple of 3 makes the mouth and the target rocky.
print(f"depth: {3 * rng.randint(1000, 4000)}")
print(f"target: {x},{y}")
