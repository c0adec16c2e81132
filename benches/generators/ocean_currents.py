"""Print one ocean-currents input: ocean_currents.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    R, C, n = {
        "small": (rng.randint(1, 8), rng.randint(1, 8), 5),
        "judge": (200, 200, 20),
        "large": (600, 600, 50),
    }[size]
    print(R, C)
    for _ in range(R):
        print("".join(rng.choices("01234567", k=C)))
    print(n)
    for _ in range(n):
        print(rng.randint(1, R), rng.randint(1, C), rng.randint(1, R), rng.randint(1, C))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
