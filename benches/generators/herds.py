"""Print one input for herds. Usage: herds.py SEED small|judge|large"""
import random
import sys


def generate(rng: random.Random, size: str) -> list[str]:
    if size == "small":
        rows, cols = rng.randint(1, 7), rng.randint(1, 7)
        weights = rng.choice([(1, 1, 1), (1, 1, 1), (1, 2, 2), (1, 2, 2), (2, 1, 1), (2, 3, 1), (4, 1, 1)])
    else:  # a big half-full floor jams; a thinner one may circulate for an astronomical time
        rows, cols = {"judge": (137, 139), "large": (347, 353)}[size]
        weights = (2, 1, 1)
    return ["".join(rng.choices(".>v", weights, k=cols)) for _ in range(rows)]


if __name__ == "__main__":
    print("\n".join(generate(random.Random(int(sys.argv[1])), sys.argv[2])))
