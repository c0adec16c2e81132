"""Print one Splitting drones input: splitting_drones.py SEED small|judge|large."""
import random
import sys


def main(seed: int, size: str) -> None:
    rng = random.Random(seed)
    if size == "small":
        rows, cols, count, ticks = rng.randint(1, 6), rng.randint(1, 6), rng.randint(0, 10), rng.randint(0, 12)
        charge = rng.choice([2, 10, 100, 1000])
    else:
        side, count, ticks = {"judge": (50, 500, 300), "large": (205, 6000, 1000)}[size]
        rows, cols, charge = side + rng.randint(-5, 5), side + rng.randint(-5, 5), 1000
    print(rows, cols, count, ticks)
    for _ in range(count):
        print(rng.randrange(rows), rng.randrange(cols), rng.randint(1, charge), rng.randint(1, 7), rng.randrange(8))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
