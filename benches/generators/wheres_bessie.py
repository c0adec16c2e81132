"""Print one wheres-bessie input: wheres_bessie.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n = {"small": rng.randint(2, 8), "judge": 20, "large": 42}[size]
    print(n)
    for _ in range(n):
        print("".join(rng.choices("ABC", (65, 32, 3), k=n)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
