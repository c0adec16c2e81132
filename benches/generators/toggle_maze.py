"""Print one toggle-maze input: toggle_maze.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    h, w = {"small": (rng.randint(1, 7), rng.randint(2, 8)), "judge": (500, 500), "large": (2100, 2100)}[size]
    weights = (40, 10, 15, 20, 15) if size == "small" else (65, 10, 10, 10, 5)
    rows = [rng.choices(".#ox?", weights, k=w) for _ in range(h)]
    if size != "small":
        for i in range(5):
            rows[i][:5] = rows[-1 - i][-5:] = "....."
    rows[0][0], rows[-1][-1] = "S", "G"
    print(h, w)
    for row in rows:
        print("".join(row))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
