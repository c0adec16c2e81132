"""Prints an input for moving-log: generate.py SEED small|judge|large."""

import random
import sys


def main(rng: random.Random, size: str) -> None:
    n = {"small": rng.randint(6, 9), "judge": 50, "large": 1800}[size]
    trees = rng.choice([0.05, 0.12, 0.2]) if size == "small" else 0.08
    land = [rng.choices("01", [1 - trees, trees], k=n) for _ in range(n)]
    ends = [(1, rng.randint(1, 4)), (n - 2, n - 1 - rng.randint(1, 4))]
    for mark, (row, col) in zip("BE", ends, strict=True):
        if size != "small":  # a clearing, so that the log is not shut in
            for r in range(max(row - 6, 0), min(row + 7, n)):
                for c in range(max(col - 6, 0), min(col + 7, n)):
                    land[r][c] = "0"
        dr, dc = rng.choice([(0, 1), (1, 0)])
        for k in (-1, 0, 1):
            land[row + k * dr][col + k * dc] = mark
    print(n)
    for line in land:
        print("".join(line))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
