"""Print one Icy Perimeter input: icy_perimeter.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n = {"small": rng.randint(1, 8), "judge": 1000, "large": 4000}[size]
    table = (b"#" * 140).ljust(256, b".")
    cells = bytearray(rng.randbytes(n * n).translate(table))
    cells[rng.randrange(n * n)] = ord("#")
    print(n)
    for r in range(n):
        print(cells[r * n:(r + 1) * n].decode())


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
