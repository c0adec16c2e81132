"""Print one octile input: octile.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    rows, cols, queries = {
        "small": (rng.randint(1, 7), rng.randint(1, 7), 5),
        "judge": (64, 64, 50),
        "large": (512, 512, 100),
    }[size]
    density = 0.3 if size == "large" else rng.choice([0.1, 0.25, 0.4])
    grid = [[rng.choice("@T" if rng.random() < density else "...G") for _ in range(cols)] for _ in range(rows)]
    grid[rng.randrange(rows)][rng.randrange(cols)] = "."
    free = [(x, y) for y in range(rows) for x in range(cols) if grid[y][x] in ".G"]
    print(f"type octile\nheight {rows}\nwidth {cols}\nmap")
    print("\n".join(map("".join, grid)))
    print("version 1")
    for _ in range(queries):
        print(0, "random.map", cols, rows, *rng.choice(free), *rng.choice(free), 0, sep="\t")


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
