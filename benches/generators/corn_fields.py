"""Prints an input for corn-fields: generate.py SEED small|judge|large."""

import random
import sys


def main(rng: random.Random, size: str) -> None:
    small = (rng.randint(1, 6), rng.randint(1, 6))
    rows, cols = {"small": small, "judge": (12, 12), "large": (260, 15)}[size]
    fertile = rng.choice([0.4, 0.7, 1.0]) if size == "small" else 0.9
    print(rows, cols)
    for _ in range(rows):
        print(" ".join(rng.choices("01", [1 - fertile, fertile], k=cols)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
