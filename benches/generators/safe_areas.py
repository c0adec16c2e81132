"""Print one safe-areas input: safe_areas.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n = {"small": rng.randint(2, 8), "judge": 100, "large": 400}[size]
    top = rng.randint(1, 9) if size == "small" else 100
    print(n)
    for _ in range(n):
        print(*(rng.randint(1, top) for _ in range(n)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
