"""Print one tree-investment input: tree_investment.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n, k = {"small": (rng.randint(1, 5), rng.randint(1, 20)), "judge": (10, 1000), "large": (25, 1000)}[size]
    m = rng.randint((n * n + 1) // 2, n * n)
    print(n, m, k)
    for _ in range(n):
        print(*(rng.randint(1, 12 if size == "small" else 100) for _ in range(n)))
    for p in rng.sample(range(n * n), m):
        print(p // n + 1, p % n + 1, rng.randint(1, 7))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
