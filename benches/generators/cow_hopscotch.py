"""Print one Cow Hopscotch input: cow_hopscotch.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    rows, cols = {"small": (rng.randint(2, 8), rng.randint(2, 8)), "judge": (100, 100), "large": (220, 220)}[size]
    kinds = rng.randint(2, 4) if size == "small" else rng.randint(1000, 2000)
    print(rows, cols, kinds)
    for _ in range(rows):
        print(*(rng.randint(1, kinds) for _ in range(cols)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
