"""Print one melting-cheese input: melting_cheese.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n, m = {"small": (rng.randint(5, 12), rng.randint(5, 12)), "judge": (100, 100), "large": (340, 340)}[size]
    print(n, m)
    for r in range(n):
        print(*(int(0 < r < n - 1 and 0 < c < m - 1 and rng.random() < 0.75) for c in range(m)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
