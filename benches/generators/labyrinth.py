"""Print one Labyrinth input: labyrinth.py SEED small|judge|large."""
import random
import sys


def scatter(rng: random.Random, rows: int, cols: int, walls: float) -> list[bytearray]:
    table = bytes(ord("#" if i < walls * 256 else ".") for i in range(256))
    return [bytearray(rng.randbytes(cols).translate(table)) for _ in range(rows)]


def main(seed: int, size: str) -> None:
    rng = random.Random(seed)
    if size == "small":
        rows = rng.randint(1, 7)
        cols = rng.randint(2 if rows == 1 else 1, 7)
        grid = scatter(rng, rows, cols, rng.choice([0, 0.15, 0.3, 0.45, 0.6]))
        a, b = (divmod(i, cols) for i in rng.sample(range(rows * cols), 2))
    else:
        rows = cols = {"judge": 1000, "large": 4500}[size]
        grid = scatter(rng, rows, cols, 0.34)
        # Opposite corners, each in a clearing so that neither is boxed in.
        a = (rng.choice([0, rows - 1]), rng.choice([0, cols - 1]))
        b = (rows - 1 - a[0], cols - 1 - a[1])
        for row in grid[:30] + grid[-30:]:
            row[:30] = row[-30:] = b"." * 30
    grid[a[0]][a[1]] = ord("A")
    grid[b[0]][b[1]] = ord("B")
    print(rows, cols)
    print(b"\n".join(grid).decode())


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
