"""Print one opened-cell input: opened_cell.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    R, C = {"small": (rng.randint(1, 8), rng.randint(1, 8)), "judge": (1000, 1000), "large": (2200, 2200)}[size]
    print(R, C)
    for _ in range(R):
        print("".join(rng.choices(".*", (55, 45), k=C)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
