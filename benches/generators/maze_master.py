"""Print one Maze Master input: maze_master.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    count = {"small": 4, "judge": 10, "large": 230}[size]
    print(count)
    for _ in range(count):
        rows, cols = (rng.randint(1, 6), rng.randint(1, 6)) if size == "small" else (20, 20)
        maze = [rng.choices(".#", [3, 1], k=cols) for _ in range(rows)]
        maze[rng.randrange(rows)][rng.randrange(cols)] = "."
        print(rows, cols)
        print("\n".join(map("".join, maze)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
