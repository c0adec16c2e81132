"""Print one Least Effort input: least_effort.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    rows, cols = {"small": (rng.randint(1, 7), rng.randint(1, 7)), "judge": (100, 100), "large": (1200, 1200)}[size]
    heights = range(1, 21 if size == "small" else 10**6 + 1)
    print(rows, cols)
    for _ in range(rows):
        print(" ".join(map(str, rng.choices(heights, k=cols))))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
