"""Print one hungry-crossing input: hungry_crossing.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n = {"small": rng.randint(3, 7), "judge": 100, "large": 750}[size]
    print(n, rng.choice((0, 2, 1000, 1000000)) if size == "small" else rng.randint(1000, 20000))
    for _ in range(n):
        print(*(rng.randint(1, 100000) for _ in range(n)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
