"""Print one lazy-cow input: lazy_cow.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n, k = {"small": (rng.randint(1, 8), rng.randint(0, 5)), "judge": (200, 60), "large": (700, 150)}[size]
    print(n, k)
    for _ in range(n):
        print(*(rng.randint(0, 1000) for _ in range(n)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
