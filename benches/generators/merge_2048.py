"""Print one merge-2048 input: merge_2048.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n, k = {"small": (rng.randint(1, 5), rng.randint(1, 5)), "judge": (20, 5), "large": (18, 8)}[size]
    print(n, k)
    for _ in range(n):
        print(*(rng.choice([0, 0, 2, 2, 4, 8, 16, 32]) for _ in range(n)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
