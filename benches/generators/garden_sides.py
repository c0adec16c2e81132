"""Print one garden-sides input: garden_sides.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n = {"small": rng.randint(1, 9), "judge": 140, "large": 3300}[size]
    letters = "ABC" if size == "small" else "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    row = rng.choices(letters, k=n)
    for _ in range(n):
        for c in range(n):
            x = rng.random()
            if x < (0.3 if size == "small" else 0.02):
                row[c] = rng.choice(letters)
            elif x < 0.5 and c:
                row[c] = row[c - 1]
        print("".join(row))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
