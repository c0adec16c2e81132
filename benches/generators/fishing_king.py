"""Print one fishing-king input: fishing_king.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    R, C, fast = {
        "small": (rng.randint(2, 6), rng.randint(2, 6), 8),
        "judge": (100, 100, 1000),
        "large": (450, 450, 120),
    }[size]
    M = rng.randint(0, R * C) if size == "small" else R * C // 2
    print(R, C, M)
    for p, z in zip(rng.sample(range(R * C), M), rng.sample(range(1, R * C + 1), M)):
        print(p // C + 1, p % C + 1, rng.randint(0, fast), rng.randint(1, 4), z)


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
