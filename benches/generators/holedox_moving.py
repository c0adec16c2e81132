"""Prints an input for holedox-moving: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]


def snake(rows: int, cols: int, length: int) -> list[tuple[int, int]]:
    """A random walk that never meets itself, with its head in the far half."""
    while True:
        body = [(rng.randint(rows // 2 + 1, rows), rng.randint(cols // 2 + 1, cols))]
        while len(body) < length:
            r, c = body[-1]
            r, c = rng.choice([(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)])
            if not (1 <= r <= rows and 1 <= c <= cols) or (r, c) in body:
                break
            body.append((r, c))
        if len(body) == length:
            return body


for _ in range({"small": 4, "judge": 10, "large": 30}[size]):
    small = size == "small"
    rows, cols = (rng.randint(3, 7), rng.randint(3, 7)) if small else (20, 20)
    blocks = snake(rows, cols, rng.randint(2, 7) if small else 8)
    density = rng.uniform(0, 0.25)
    stones = [
        (r, c)
        for r in range(1, rows + 1)
        for c in range(1, cols + 1)
        if (r, c) != (1, 1) and (r, c) not in blocks and rng.random() < density
    ]
    print(rows, cols, len(blocks))
    for block in blocks:
        print(*block)
    print(len(stones))
    for stone in stones:
        print(*stone)
    print()
print("0 0 0")
