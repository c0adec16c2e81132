"""Print one two-gifts input: two_gifts.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n, m = {"small": (rng.randint(2, 7), rng.randint(2, 7)), "judge": (50, 50), "large": (1300, 1300)}[size]
    cells = rng.choices(".#", (92, 8), k=n * m)
    spots = rng.sample(range(n * m), 3)
    if size != "small":
        # Far apart, each in a clearing.
        spots = [r * m + c for r, c in ((n // 2, m // 2), (3, 3), (n - 4, m - 4))]
        for spot in spots:
            for dr in range(-2, 3):
                cells[spot + dr * m - 2 : spot + dr * m + 3] = "....."
    for spot, mark in zip(spots, "SCC", strict=True):
        cells[spot] = mark
    print(n, m)
    for r in range(n):
        print("".join(cells[r * m : (r + 1) * m]))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
