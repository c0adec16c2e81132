"""Print one magic-squares input: magic_squares.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    T = {"small": 1, "judge": 3, "large": 28}[size]
    print(T)
    for _ in range(T):
        print(*rng.sample(range(1, 9), 8))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
