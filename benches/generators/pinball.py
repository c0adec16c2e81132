"""Prints an input: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
small = size == "small"
width, height = (rng.randint(4, 8), rng.randint(4, 8)) if small else (50, 50)
balls, life = {"small": (5, 40), "judge": (200, 2000), "large": (75_000, 10_000)}[size]
places = [(x, y) for x in range(2, width) for y in range(2, height)]
rng.shuffle(places)
bumpers = rng.randint(0, len(places) // 2) if small else 200
print(width, height)
print(rng.randint(0, 3))
print(bumpers)
for x, y in places[:bumpers]:
    print(x, y, rng.randint(-5, 20), rng.randint(0, 4))
for _ in range(balls):
    x, y = places[rng.randrange(bumpers, len(places))]
    print(x, y, rng.randrange(4), rng.randint(1, life))
