"""Print one iceberg input: iceberg.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    R, C = {"small": (rng.randint(3, 8), rng.randint(3, 9)), "judge": (70, 140), "large": (200, 400)}[size]
    a = [[0] * C for _ in range(R)]
    for r in range(1, R - 1):
        for c in range(1, C - 1):
            # The bigger sizes have a soft band down the middle, which melts through in the end.
            a[r][c] = rng.randint(1, 10) if size == "small" else 5 if abs(c - C // 2) < 4 else 10
    if size != "small":
        for r in range(1, R - 1):
            a[r][1] = rng.randint(9, 10)
    print(R, C)
    for row in a:
        print(*row)


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
