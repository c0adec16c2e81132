"""Prints an input for token-game: generate.py SEED small|judge|large."""

import random
import sys


def main(rng: random.Random, size: str) -> None:
    small = (rng.randint(1, 8), rng.randint(1, 8))
    rows, cols = {"small": small, "judge": (100, 100), "large": (6000, 6000)}[size]
    cells = bytes(ord("#" if value < 50 else ".") for value in range(256))
    clear = 1 if size == "small" else 6  # an open corner, so that the token is not shut in
    print(rows, cols)
    for row in range(rows):
        line = rng.randbytes(cols).translate(cells).decode()
        print("." * clear + line[clear:] if row < clear else line)


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
