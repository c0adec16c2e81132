"""Prints an input for large-island: generate.py SEED small|judge|large."""

import random
import sys


def main(rng: random.Random, size: str) -> None:
    n = {"small": rng.randint(1, 8), "judge": 500, "large": 1800}[size]
    land = rng.choice([0.0, 0.3, 0.5, 0.6, 0.7, 1.0]) if size == "small" else 0.55
    print(n)
    for _ in range(n):
        print(" ".join(rng.choices("01", [1 - land, land], k=n)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
