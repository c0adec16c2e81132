"""Print one falling-rocks input: falling_rocks.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n, k = {
        "small": (rng.randint(1, 40), rng.randint(1, 30)),
        "judge": (2022, 10091),
        "large": (2500000, 10091),
    }[size]
    print(n)
    print("".join(rng.choices("<>", k=k)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
