"""Prints an input for restroom-redoubt: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
width, height, robots = {
    "small": (rng.choice([5, 7, 11]), rng.choice([3, 5, 7]), rng.randint(6, 15)),
    "judge": (101, 103, 500),
    "large": (211, 223, 1900),
}[size]
moment = rng.randint(width * height * 8 // 10, width * height * 9 // 10)
# The robots are all apart at that moment, except in some small inputs.
if size == "small" and rng.random() < 0.5:
    tiles = rng.choices(range(width * height), k=robots + 10)
else:
    tiles = rng.sample(range(width * height), robots)
print(width, height)
for tile in tiles:
    vx, vy = rng.randint(1 - width, width - 1), rng.randint(1 - height, height - 1)
    x, y = (tile % width - moment * vx) % width, (tile // width - moment * vy) % height
    print(f"p={x},{y} v={vx},{vy}")
