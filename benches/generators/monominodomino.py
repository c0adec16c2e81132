"""Prints an input for monominodomino: generate.py SEED small|judge|large."""

import random
import sys


def main(rng: random.Random, size: str) -> None:
    n = {"small": rng.randint(1, 40), "judge": 10_000, "large": 1_900_000}[size]
    pieces = [
        f"{kind} {row} {col}"
        for kind in (1, 2, 3)
        for row in range(3 if kind == 3 else 4)
        for col in range(3 if kind == 2 else 4)
    ]
    print(n)
    print("\n".join(rng.choices(pieces, k=n)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
