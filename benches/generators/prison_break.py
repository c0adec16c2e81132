"""Prints an input for prison-break: generate.py SEED small|judge|large."""

import random
import sys


def prison(rng: random.Random, rows: int, cols: int) -> None:
    cells = [rng.choices(".#*", [3, 4, 3], k=cols) for _ in range(rows)]
    top, side = rows // 4, cols // 4
    middle = [(r, c) for r in range(top, rows - top) for c in range(side, cols - side)]
    for row, col in rng.sample(middle, 2):
        cells[row][col] = "$"
        dr, dc = rng.choice([(-1, 0), (0, 1), (1, 0), (0, -1)])
        r, c = row, col
        while 0 <= r < rows and 0 <= c < cols:  # doors in place of walls make sure of a way out
            if cells[r][c] == "*":
                cells[r][c] = "#"
            r, c = r + dr, c + dc
    print(rows, cols)
    for line in cells:
        print("".join(line))


def main(rng: random.Random, size: str) -> None:
    cases = {"small": 4, "judge": 100, "large": 400}[size]
    low, high = (2, 10) if size == "small" else (90, 100)
    print(cases)
    for _ in range(cases):
        prison(rng, rng.randint(low, high), rng.randint(low, high))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
