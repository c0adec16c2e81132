"""Prints an input: generate.py SEED small|judge|large."""

import itertools
import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
cases = {"small": 4, "judge": 3, "large": 2500}[size]
orders = [" ".join(order) for order in itertools.permutations("1234")]
print(cases)
for _ in range(cases):
    n = rng.randint(2, 6) if size == "small" else 20
    m = rng.randint(2, n if size == "small" else 80)
    k = rng.randint(1, 5 if size == "small" else 20)
    # Every shark starts with an empty neighbour to its side, as the statement promises.
    places = [(r, c) for r in range(n) for c in range(n) if (r + c) % 2 == 0]
    grid = [[0] * n for _ in range(n)]
    for number, (r, c) in enumerate(rng.sample(places, m), 1):
        grid[r][c] = number
    print(n, m, k)
    for row in grid:
        print(" ".join(map(str, row)))
    print(*rng.choices(range(1, 5), k=m))
    print("\n".join(rng.choices(orders, k=4 * m)))
