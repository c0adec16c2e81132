"""Print one starry-night input: starry_night.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    w, h = {"small": (rng.randint(1, 14), rng.randint(1, 12)), "judge": (100, 100), "large": (2200, 2200)}[size]
    print(w)
    print(h)
    for _ in range(h):
        print("".join(rng.choices("01", [4, 1], k=w)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
