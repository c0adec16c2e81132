"""Print one bomberman input: bomberman.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    rows, cols, n = {
        "small": (rng.randint(1, 7), rng.randint(1, 7), rng.randint(1, 12)),
        "judge": (200, 200, 199),
        "large": (480, 480, 199),
    }[size]
    print(rows, cols, n)
    for _ in range(rows):
        print("".join(rng.choices(".O", (85, 15), k=cols)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
