"""Print one Wall Breaker input: wall_breaker.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    small = rng.randint(1, 9), rng.randint(1, 9), rng.randint(1, 3)
    rows, cols, most = {"small": small, "judge": (500, 500, 5), "large": (1000, 1000, 10)}[size]
    weights = [2, 3] if size == "small" else [7, 3]
    grid = [rng.choices("01", weights, k=cols) for _ in range(rows)]
    grid[0][0] = grid[-1][-1] = "0"
    print(rows, cols, most)
    print("\n".join(map("".join, grid)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
