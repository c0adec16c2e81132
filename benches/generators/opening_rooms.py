"""Print one Opening rooms input: opening_rooms.py SEED small|judge|large."""
import random
import sys

LATEST = 10**9
Building = tuple[list[list[int]], list[list[int]]]


def tiny(rng: random.Random) -> Building:
    rows, cols = rng.randint(1, 6), rng.randint(1, 6)
    low, high = rng.choice([(0, 3), (0, 12), (0, 40), (0, LATEST), (LATEST - 12, LATEST)])
    grid = [[rng.randint(low, high) for _ in range(cols)] for _ in range(rows)]
    trips = [[1, 1, rows, cols, 0]]
    for _ in range(rng.randint(0, 3)):
        ends = [rng.randint(1, side) for side in (rows, cols, rows, cols)]
        trips.append([*ends, rng.choice([0, rng.randint(low, high)])])
    return grid, trips


def building(rng: random.Random, side: int, count: int) -> Building:
    """Most rooms open within a short, late period, so both waiting and walking count; trips join opposite corners."""
    base, period = rng.randint(LATEST // 2, LATEST * 3 // 4), 4 * side
    grid = [
        [rng.randint(0, LATEST) if rng.random() < 0.2 else base + rng.randrange(period) for _ in range(side)]
        for _ in range(side)
    ]
    trips = []
    for i in range(count):
        r1, c1, r2, c2 = (rng.randint(1, side // 20) for _ in range(4))
        rows = [r1, side + 1 - r2][::-1 if i & 1 else 1]
        cols = [c1, side + 1 - c2][::-1 if i & 2 else 1]
        trips.append([rows[0], cols[0], rows[1], cols[1], base + rng.randrange(period * 3 // 4) if i else 0])
    return grid, trips


def main(seed: int, size: str) -> None:
    rng = random.Random(seed)
    grid, trips = tiny(rng) if size == "small" else building(rng, *{"judge": (300, 2), "large": (740, 4)}[size])
    print(len(grid), len(grid[0]))
    for row in grid:
        print(" ".join(map(str, row)))
    print(len(trips))
    for trip in trips:
        print(*trip)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
