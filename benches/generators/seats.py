"""Print one input for seats. Usage: seats.py SEED small|judge|large"""
import random
import sys

FLICKERING = [".LL.", "LLLL", "LLLL", ".LL."]  # never settles in part one when left alone


def generate(rng: random.Random, size: str) -> list[str]:
    if size == "small":
        rows, cols = rng.randint(1, 9), rng.randint(1, 9)
        weights = rng.choice([(1, 0, 0), (8, 1, 0), (2, 1, 0), (1, 3, 0), (2, 1, 2), (0, 1, 4)])
    elif size == "judge":
        rows, cols = rng.randint(90, 99), rng.randint(90, 99)
        weights = rng.choice([(70, 30, 0), (75, 25, 0), (85, 15, 0)])
    else:  # plenty of floor, so that part one settles for most seeds
        rows, cols, weights = 700, 700, (50, 50, 0)
    grid = [rng.choices("L.#", weights, k=cols) for _ in range(rows)]
    if size == "small" and min(rows, cols) >= 4 and rng.random() < 0.6:
        top, left = rng.randint(0, rows - 4), rng.randint(0, cols - 4)
        for r in range(max(top - 1, 0), min(top + 5, rows)):
            for c in range(max(left - 1, 0), min(left + 5, cols)):
                if 0 <= r - top < 4 and 0 <= c - left < 4:
                    grid[r][c] = FLICKERING[r - top][c - left]
                elif rng.random() < 0.9:
                    grid[r][c] = "."
    return ["".join(row) for row in grid]


if __name__ == "__main__":
    print("\n".join(generate(random.Random(int(sys.argv[1])), sys.argv[2])))
