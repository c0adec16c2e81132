"""Print one Word Torus input: word_torus.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    small = rng.randint(3, 4), rng.randint(3, 4), 8
    rows, cols, wanted = {"small": small, "judge": (10, 10, 1000), "large": (21, 21, 1000)}[size]
    letters = "abc" if size == "small" else "abcdefghij"
    print(rows, cols, wanted)
    for _ in range(rows):
        print("".join(rng.choices(letters, k=cols)))
    for _ in range(wanted):
        print("".join(rng.choices(letters, k=rng.randint(1, 5))))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
