"""Print one Long hike input: long_hike.py SEED small|judge|large."""
import random
import sys

PITCH = 24  # distance between neighbouring crossings
MARGIN = 8  # distance from the outer crossings to the rim
STRAIGHT = 6  # corridors run straight this near a crossing, which keeps them apart


def tiny(rng: random.Random) -> list[list[str]]:
    """Either scattered trees (at most 25 inner cells) or corridors between at most 16 crossings."""
    lattice = rng.random() < 0.6
    if lattice:
        rows, cols = rng.choice([5, 7, 9]), rng.choice([5, 7, 9])
    else:
        rows, cols = rng.randint(3, 7), rng.randint(3, 7)
    trees, slopes = rng.choice([0.05, 0.15, 0.3]), rng.choice([0, 0.1, 0.2, 0.3])
    grid = [["#"] * cols for _ in range(rows)]
    for r in range(1, rows - 1):
        for c in range(1, cols - 1):
            if lattice and r % 2 == 0 and c % 2 == 0:
                continue
            if (lattice and r % 2 and c % 2) or rng.random() >= trees:
                grid[r][c] = rng.choice("^>vv<") if rng.random() < slopes else "."
    for r in (0, -1):
        grid[r][rng.randrange(1, cols - 1, 2 if lattice else 1)] = "."
    return grid


def corridor(rng: random.Random) -> list[tuple[int, int]]:
    """The cells (along, across) of a winding way from one crossing to the next."""
    cells, level = [], 0
    for along in range(PITCH + 1):
        target = level
        if along % 2 == 0 and STRAIGHT <= along <= PITCH - STRAIGHT:
            target = 0 if along == PITCH - STRAIGHT else rng.randint(-4, 4)
        cells += [(along, across) for across in range(min(level, target), max(level, target) + 1)]
        level = target
    return cells


def wood(rng: random.Random, down: int, wide: int) -> list[list[str]]:
    """A lattice of crossings; most corridors slope to the right or downwards."""
    rows, cols = (down - 1) * PITCH + 2 * MARGIN + 1, (wide - 1) * PITCH + 2 * MARGIN + 1
    grid = [["#"] * cols for _ in range(rows)]
    for i in range(down):
        for j in range(wide):
            r, c = MARGIN + i * PITCH, MARGIN + j * PITCH
            for dr, dc, arrow, exists in [(0, 1, ">", j + 1 < wide), (1, 0, "v", i + 1 < down)]:
                if not exists:
                    continue
                sloped = rng.random() < 0.75
                for along, across in corridor(rng):
                    mark = arrow if sloped and along in (1, PITCH - 1) else "."
                    grid[r + along * dr + across * dc][c + along * dc + across * dr] = mark
    first, outer = MARGIN + 2 * PITCH, MARGIN - STRAIGHT
    for along in range(first, first + PITCH + 1):  # a bypass above the top row of crossings
        for across in range(outer, MARGIN if along in (first, first + PITCH) else outer + 1):
            grid[across][along] = "."
    for k in range(MARGIN):
        grid[k][MARGIN] = grid[-1 - k][-1 - MARGIN] = "."
    return grid


def main(seed: int, size: str) -> None:
    rng = random.Random(seed)
    grid = tiny(rng) if size == "small" else wood(rng, {"judge": 5, "large": 6}[size], 6)
    print(len(grid), len(grid[0]))
    print("\n".join("".join(row) for row in grid))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
