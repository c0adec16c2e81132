"""Print one Laboratory input: laboratory.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    count = {"small": 3, "judge": 1, "large": 28}[size]
    print(count)
    for _ in range(count):
        rows, cols = (rng.randint(3, 5), rng.randint(3, 5)) if size == "small" else (8, 8)
        cells = [2] * rng.randint(2, 4) + [1] * rng.randint(1, rows * cols // 4)
        cells += [0] * (rows * cols - len(cells))
        rng.shuffle(cells)
        print(rows, cols)
        for r in range(rows):
            print(*cells[r * cols:(r + 1) * cols])


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
