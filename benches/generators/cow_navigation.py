"""Prints an input: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
n = {"small": rng.randint(2, 7), "judge": 20, "large": 36}[size]
grid = [rng.choices("EH", [4, 1], k=n) for _ in range(n)]
# Clear one staircase from the start to the goal, so that there is a way.
r, c = n - 1, 0
grid[r][c] = "E"
for up in rng.sample([True, False] * (n - 1), 2 * (n - 1)):
    r, c = (r - 1, c) if up else (r, c + 1)
    grid[r][c] = "E"
print(n)
for row in grid:
    print("".join(row))
