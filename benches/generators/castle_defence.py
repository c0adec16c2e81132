"""Print one castle-defence input: castle_defence.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n, m = {"small": (rng.randint(3, 7), rng.randint(3, 7)), "judge": (15, 15), "large": (42, 31)}[size]
    print(n, m, rng.randint(1, 4) if size == "small" else 3)
    for _ in range(n):
        print(*(int(rng.random() < 0.3) for _ in range(m)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
