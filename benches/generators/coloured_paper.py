"""Prints an input for coloured-paper: generate.py SEED small|judge|large."""

import random
import sys


def main(rng: random.Random, size: str) -> None:
    cases = {"small": 3, "judge": 10, "large": 2200}[size]
    print(cases)
    for _ in range(cases):
        board = [["0"] * 10 for _ in range(10)]
        for _ in range(rng.randint(0, 6) if size == "small" else rng.randint(6, 16)):
            side = rng.randint(1, 5)
            row, col = rng.randint(0, 10 - side), rng.randint(0, 10 - side)
            for r in range(row, row + side):
                board[r][col : col + side] = "1" * side
        for line in board:
            print(" ".join(line))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
