"""Print one Hyper-life input: hyper_life.py SEED small|judge|large."""
import random
import sys


def main(seed: int, size: str) -> None:
    rng = random.Random(seed)
    if size == "small":
        dimensions = rng.choice([3, 4])
        generations = rng.randint(0, 5 if dimensions == 3 else 3)
        rows, cols, density = rng.randint(1, 4), rng.randint(2, 4), rng.choice([0.3, 0.5, 0.8])
    elif size == "judge":
        dimensions, generations, rows, cols, density = rng.choice([3, 4]), 6, 8, 8, 0.45
    else:
        dimensions, generations, rows, cols, density = 4, 16, 40, 40, 0.4
    print(dimensions, generations)
    print(rows, cols)
    for _ in range(rows):
        print("".join("#" if rng.random() < density else "." for _ in range(cols)))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
