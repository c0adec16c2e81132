"""Print one Fireballs input: fireballs.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    count = {"small": 4, "judge": 1, "large": 70}[size]
    print(count)
    for _ in range(count):
        n, rounds = (rng.randint(4, 6), rng.randint(1, 8)) if size == "small" else (50, rng.randint(100, 1000))
        balls = rng.randint(0 if size == "small" else n * n // 2, n * n)
        print(n, balls, rounds)
        for cell in rng.sample(range(n * n), balls):
            print(cell // n + 1, cell % n + 1, rng.randint(1, 1000), rng.randint(1, 1000), rng.randrange(8))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
