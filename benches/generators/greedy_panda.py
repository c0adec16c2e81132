"""Print one greedy-panda input: greedy_panda.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n, most = {"small": (rng.randint(1, 8), 20), "judge": (500, 1_000_000), "large": (1700, 1_000_000)}[size]
    print(n)
    for _ in range(n):
        print(" ".join(map(str, rng.choices(range(1, most + 1), k=n))))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
