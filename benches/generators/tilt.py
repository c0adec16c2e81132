"""Print one input for tilt. Usage: tilt.py SEED small|judge|large"""
import random
import sys


def first_repeat(grid: list[str], limit: int) -> tuple[int, int]:
    """The spin after which a state first recurs and the period, or (0, 0) if beyond the limit."""
    text, stride = "#".join(grid), len(grid[0]) + 1
    rocks, empty = (int("".join("01"[c == kind] for c in text), 2) for kind in "O.")
    seen: dict[int, int] = {}
    for spin in range(limit + 1):
        if period := spin - seen.setdefault(rocks, spin):
            return spin, period
        for up, down in ((stride, 0), (1, 0), (0, stride), (0, 1)):  # north, west, south, east
            while arrived := (rocks << up if up else rocks >> down) & empty:
                changed = arrived | (arrived >> up if up else arrived << down)
                rocks, empty = rocks ^ changed, empty ^ changed
    return 0, 0


def generate(rng: random.Random, size: str) -> list[str]:
    earliest, latest = {"small": (1, 500), "judge": (1, 5000), "large": (400, 1200)}[size]
    must_cycle = size != "small" or rng.random() < 0.5
    while True:  # random platforms can take far too long to repeat, so draw until one does not
        if size == "small":
            rows, cols = rng.randint(1, 10), rng.randint(1, 10)
            weights = rng.choice([(4, 1, 1), (3, 2, 1), (1, 3, 1), (1, 1, 0), (9, 1, 2)])
        else:
            rows = cols = 100 if size == "judge" else 200
            weights = (63, 20, 17)
        grid = ["".join(rng.choices(".O#", weights, k=cols)) for _ in range(rows)]
        spin, period = first_repeat(grid, latest)
        if spin >= earliest and (period > 1 or not must_cycle):
            return grid


if __name__ == "__main__":
    print("\n".join(generate(random.Random(int(sys.argv[1])), sys.argv[2])))
