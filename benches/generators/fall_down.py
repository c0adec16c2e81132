"""Print one Fall Down input: fall_down.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    count, side = {"small": (5, 6), "judge": (100, 50), "large": (500000, 10)}[size]
    table = b"....***o" * 32
    lines = [str(count)]
    for _ in range(count):
        rows, cols = rng.randint(1, side), rng.randint(1, side)
        cells = rng.randbytes(rows * cols).translate(table).decode()
        lines += [f"{rows} {cols}", *(cells[r * cols:(r + 1) * cols] for r in range(rows))]
    print("\n".join(lines))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
