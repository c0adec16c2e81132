"""Print one stacked-pieces input: stacked_pieces.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    T = {"small": 4, "judge": 30, "large": 2800}[size]
    print(T)
    for _ in range(T):
        n, k = rng.randint(4, 6) if size == "small" else rng.randint(8, 12), rng.randint(6, 10)
        print(n, k)
        for _ in range(n):
            print(*rng.choices([0, 1, 2], [5, 3, 1], k=n))
        for p in rng.sample(range(n * n), k):
            print(p // n + 1, p % n + 1, rng.randint(1, 4))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
