"""Print one Sliding Tiles input: sliding_tiles.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    count = {"small": 1, "judge": 3, "large": 4}[size]
    print(count)
    for _ in range(count):
        tiles = rng.sample(range(9), 9)
        for row in range(3):
            print(*tiles[3 * row:3 * row + 3])


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
