"""Print one paper-rolls input: paper_rolls.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    R, C = {"small": (rng.randint(1, 10), rng.randint(1, 10)), "judge": (137, 137), "large": (850, 850)}[size]
    for _ in range(R):
        print("".join("@" if rng.random() < 0.65 else "." for _ in range(C)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
