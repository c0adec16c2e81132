"""Print one Knight's chance input: knight_chance.py SEED small|judge|large."""
import random
import sys


def main(seed: int, size: str) -> None:
    rng = random.Random(seed)
    if size == "small":
        low = rng.choice([1, 3, 5])
        rows, cols, turns = rng.randint(low, 7), rng.randint(low, 7), rng.randint(0, 6)
        rocks = rng.choice([0, 10, 30, 70])
    else:
        rows, turns = {"judge": (50, 200), "large": (150, 1000)}[size]
        cols, turns, rocks = rows, turns + rng.randrange(turns // 20), 12
    grid = [rng.choices(".#", [100 - rocks, rocks], k=cols) for _ in range(rows)]
    grid[rng.randrange(rows)][rng.randrange(cols)] = "N"
    print(rows, cols, turns)
    print("\n".join("".join(row) for row in grid))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
