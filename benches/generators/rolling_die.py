"""Print one rolling-die input: rolling_die.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n, m, k = {
        "small": (rng.randint(2, 6), rng.randint(2, 6), rng.randint(1, 60)),
        "judge": (20, 20, 1000),
        "large": (1800, 1800, 1_000_000),
    }[size]
    print(n, m, k)
    for _ in range(n):
        print(" ".join(rng.choices("123456789", (4, 4, 8, 8, 2, 2, 1, 1, 1), k=m)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
