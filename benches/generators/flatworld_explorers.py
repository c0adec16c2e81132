"""Prints an input for flatworld-explorers: generate.py SEED small|judge|large."""

import random
import sys


def main(rng: random.Random, size: str) -> None:
    robots = {"small": rng.randint(1, 8), "judge": 500, "large": 300_000}[size]
    width, height = (rng.randint(0, 5), rng.randint(0, 5)) if size == "small" else (50, 50)
    shortest, longest = (1, 15) if size == "small" else (70, 99)
    print(width, height)
    for _ in range(robots):
        print(rng.randint(0, width), rng.randint(0, height), rng.choice("NESW"))
        print("".join(rng.choices("LRFF", k=rng.randint(shortest, longest))))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
