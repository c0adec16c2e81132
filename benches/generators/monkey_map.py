"""Prints an input for monkey-map: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
side, orders = {
    "small": (rng.randint(2, 5), rng.randint(1, 30)),
    "judge": (50, 2000),
    "large": (50, 6_000_000),
}[size]
steps = [f"{rng.randint(1, 50)}{rng.choice('LR')}" for _ in range(orders)]
print("".join(steps) + str(rng.randint(1, 50)))
nets = [[(1, 2), (1, 1), (0, 2), (0, 1)], [(2, 1), (0, 3), (2, 2)]]
for band, (indent, faces) in enumerate(rng.choice(nets)):
    for r in range(side):
        row = rng.choices(".#", [93, 7], k=faces * side)
        if band == 0 and r < 2:
            row[:2] = ".."
        print(" " * (indent * side) + "".join(row))
