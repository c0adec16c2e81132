"""Print one wall-follower input: wall_follower.py SEED small|judge|large."""
import random
import sys

Cell = tuple[int, int]
Grid = list[list[str]]


def doors(rng: random.Random, w: int, h: int, stride: int) -> list[Cell]:
    """Two border cells that are neither corners nor neighbours."""
    border = [(r, c) for r in (0, h - 1) for c in range(1, w - 1, stride)]
    border += [(r, c) for r in range(1, h - 1, stride) for c in (0, w - 1)]
    while True:
        a, b = rng.sample(border, 2)
        if abs(a[0] - b[0]) + abs(a[1] - b[1]) > 1:
            return [a, b]


def corridors(rng: random.Random, w: int, h: int) -> tuple[Grid, list[Cell]]:
    """A sidewinder maze with odd sides and a few extra gaps."""
    grid = [["#"] * w for _ in range(h)]
    for r in range(1, h, 2):
        run = 1
        for c in range(1, w, 2):
            grid[r][c] = "."
            if c < w - 2 and (r == 1 or rng.random() < 0.5):
                grid[r][c + 1] = "."
            elif r > 1:
                grid[r - 1][run + 2 * int(rng.random() * ((c - run) // 2 + 1))] = "."
                run = c + 2
    for _ in range(w // 8):
        grid[rng.randrange(1, h - 1)][rng.randrange(1, w - 1)] = "."
    return grid, doors(rng, w, h, 2)


def rubble(rng: random.Random, w: int, h: int) -> tuple[Grid, list[Cell]]:
    """Scattered walls, with one route between the doors cleared."""
    walls, ends = rng.choice([0, 0.2, 0.4, 0.6]), doors(rng, w, h, 1)
    inside = [rng.choices("#.", [walls, 1 - walls], k=w - 2) for _ in range(h - 2)]
    grid = [["#"] * w] + [["#", *row, "#"] for row in inside] + [["#"] * w]
    (r, c), goal = ((min(max(y, 1), h - 2), min(max(x, 1), w - 2)) for y, x in ends)
    grid[r][c] = "."
    while (r, c) != goal:
        if rng.random() < 0.5:
            r += (goal[0] > r) - (goal[0] < r)
        else:
            c += (goal[1] > c) - (goal[1] < c)
        grid[r][c] = "."
    return grid, ends


def main(rng: random.Random, size: str) -> None:
    limits = {"small": (rng.randint(1, 4), 3, 9), "judge": (20, 30, 40), "large": (4, 2400, 2600)}
    cases, low, high = limits[size]
    print(cases)
    for _ in range(cases):
        w, h = rng.randint(low, high), rng.randint(low, high)
        if size == "large" or rng.random() < 0.4:
            grid, ends = corridors(rng, (w - 1) | 1, (h - 1) | 1)
        else:
            grid, ends = rubble(rng, w, h)
        for mark, (r, c) in zip("SE", ends):
            grid[r][c] = mark
        print(len(grid[0]), len(grid))
        print("\n".join(map("".join, grid)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
