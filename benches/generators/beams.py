"""Print one beams input: beams.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    if size == "small":
        rows, cols = rng.randint(1, 7), rng.randint(1, 7)
        devices = rng.choice([0.1, 0.3, 0.5, 0.9])
    else:
        rows = cols = {"judge": 110, "large": 300}[size]
        devices = 0.1
    weights = [1 - devices] + [devices / 4] * 4
    grid = [rng.choices("./\\|-", weights, k=cols) for _ in range(rows)]
    if size != "small":  # lead the first beam to the middle and split it there
        for i in range(rows // 2):
            grid[0][i] = grid[i][cols // 2] = "."
        grid[0][cols // 2], grid[rows // 2][cols // 2] = "\\", "-"
    print("\n".join(map("".join, grid)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
