"""Print one mars-rover input: mars_rover.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n, m = {"small": (rng.randint(1, 7), rng.randint(1, 7)), "judge": (1000, 1000), "large": (1400, 1400)}[size]
    values = [str(v) for v in range(-100, 101)]
    print(n, m)
    for _ in range(n):
        print(" ".join(rng.choices(values, k=m)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
