"""Print one microbes input: microbes.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    T = {"small": 3, "judge": 5, "large": 170}[size]
    print(T)
    for _ in range(T):
        n, m, k = (rng.randint(5, 8), rng.randint(1, 12), rng.randint(2, 9)) if size == "small" else (100, 1000, 1000)
        print(n, m, k)
        for p in rng.sample(range((n - 2) ** 2), k):
            microbes = rng.randint(1, 20 if size == "small" else 10000)
            print(p // (n - 2) + 1, p % (n - 2) + 1, microbes, rng.randint(1, 4))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
