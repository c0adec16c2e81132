"""Print one working-out input: working_out.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    R, C = {"small": (rng.randint(3, 7), rng.randint(3, 7)), "judge": (1000, 1000), "large": (1900, 1900)}[size]
    print(R, C)
    for _ in range(R):
        print(" ".join(map(str, rng.choices(range(100001), k=C))))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
