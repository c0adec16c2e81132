"""Prints an input: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
for _ in range({"small": 3, "judge": 20, "large": 8000}[size]):
    rows, cols = (rng.randint(5, 14), rng.randint(5, 14)) if size == "small" else (50, 50)
    grid = [["."] * cols for _ in range(rows)]
    # At most one die in each block, with a gap after it and one to six dots on it.
    block = rng.randint(5, 6 if size == "small" else 10)
    for top in range(0, rows - 3, block):
        for left in range(0, cols - 3, block):
            if (top or left) and rng.random() < 0.15:
                continue
            height = min(block - rng.randint(1, 2), rows - top)
            width = min(block - rng.randint(1, 2), cols - left)
            for r in range(top, top + height):
                grid[r][left : left + width] = "*" * width
            for spot in rng.choices(range(height * width), k=rng.randint(1, 6)):
                r, c = top + spot // width, left + spot % width
                grid[r][c] = "X"
                if c > left and rng.random() < 0.5:
                    grid[r][c - 1] = "X"
    print(cols, rows)
    print("\n".join("".join(row) for row in grid))
print(0, 0)
