"""Print one spreading-elves input: spreading_elves.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n = {"small": rng.randint(2, 8), "judge": 72, "large": 115}[size]
    for _ in range(n):
        print("".join(rng.choices(".#", k=n)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
