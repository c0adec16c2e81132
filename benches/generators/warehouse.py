"""Print one warehouse input: warehouse.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    if size == "small":
        rows, cols, moves = rng.randint(3, 8), rng.randint(3, 9), rng.randint(0, 60)
        walls, boxes = rng.choice([0, 0.1]), rng.choice([0.2, 0.4, 0.6])
        longest_run, per_line = 3, rng.randint(5, 40)
    else:
        rows, cols, moves, walls, boxes, longest_run = {
            "judge": (50, 50, 20_000, 0.08, 0.25, 2),
            "large": (2000, 2000, 24_000_000, 0.002, 0.2, 12),
        }[size]
        per_line = 1000
    weights = [walls, boxes, 1 - walls - boxes]
    inside = [rng.choices("#O.", weights, k=cols - 2) for _ in range(rows - 2)]
    r, c = (rng.randrange(n // 3, n - n // 3) for n in (rows - 2, cols - 2))
    inside[r][c] = "@"
    print("\n".join(["#" * cols] + ["#" + "".join(row) + "#" for row in inside] + ["#" * cols]))
    print()
    runs = [arrow * length for arrow in "^v<>" for length in range(1, longest_run + 1)]
    for done in range(0, moves, per_line):
        length, line = min(per_line, moves - done), ""
        while len(line) < length:
            line += "".join(rng.choices(runs, k=16))
        print(line[:length])


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
