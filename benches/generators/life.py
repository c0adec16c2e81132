"""Print one input for life. Usage: life.py SEED small|judge|large"""
import random
import sys


def generate(rng: random.Random, size: str) -> list[str]:
    if size == "small":
        rows, cols = (rng.choice([1, 2, 3, 4, 4, 5, 5, 6, 7, 8, 9]) for _ in range(2))
        generations = rng.choice([0, 1, 1, 2, 2, 3, 4, rng.randint(5, 30)])
        live = rng.choice([0.3, 0.4, 0.4, 0.5, 0.5, 0.5, 0.6, 1.0])
    else:
        rows, generations = {"judge": (100, 100), "large": (1000, 250)}[size]
        cols, live = rows, 0.5
    grid = ["".join(rng.choices("#.", [live, 1 - live], k=cols)) for _ in range(rows)]
    return [str(generations), *grid]


if __name__ == "__main__":
    print("\n".join(generate(random.Random(int(sys.argv[1])), sys.argv[2])))
