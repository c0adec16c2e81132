"""Print one chicken-shops input: chicken_shops.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n, shops = {"small": (rng.randint(4, 7), rng.randint(1, 6)), "judge": (50, 13), "large": (80, 20)}[size]
    m, houses = (rng.randint(1, shops), rng.randint(1, 2 * n)) if size == "small" else (shops // 2, 2 * n)
    cells = [2] * shops + [1] * houses + [0] * (n * n - shops - houses)
    rng.shuffle(cells)
    print(n, m)
    for r in range(n):
        print(*cells[r * n : (r + 1) * n])


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
