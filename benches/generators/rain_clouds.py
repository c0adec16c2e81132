"""Prints an input for rain-clouds: generate.py SEED small|judge|large."""

import random
import sys


def main(rng: random.Random, size: str) -> None:
    small = (rng.randint(2, 6), rng.randint(1, 10))
    n, m = {"small": small, "judge": (50, 100), "large": (250, 700)}[size]
    most = rng.choice([2, 5, 100]) if size == "small" else 100
    print(n, m)
    for _ in range(n):
        print(*(rng.randint(0, most) for _ in range(n)))
    for _ in range(m):
        print(rng.randint(1, 8), rng.randint(1, 50))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
