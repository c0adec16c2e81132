"""Print one tree-house input: tree_house.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    R, C = {"small": (rng.randint(1, 8), rng.randint(1, 8)), "judge": (99, 99), "large": (2400, 2400)}[size]
    for _ in range(R):
        print("".join(rng.choices("0123456789", k=C)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
