"""Print one Sokoban level: sokoban.py SEED small|judge|large."""
import random
import sys

SIDE = 20  # a cell is row * SIDE + column
STEPS = (-SIDE, -1, 1, SIDE)


def room(rng: random.Random, rows: int, cols: int, area: int) -> list[int]:
    """A rectangle with random cells removed, mostly from its rim."""
    cells = [r * SIDE + c for r in range(1, rows + 1) for c in range(1, cols + 1)]
    while len(cells) > area:
        cells.remove(rng.choices(cells, [8 ** sum(x + d not in cells for d in STEPS) for x in cells])[0])
    return cells


def scramble(rng: random.Random, floor: list[int], goals: list[int], steps: int) -> tuple[int, int, set[int]]:
    """Play backwards from a solved position; gives (how far the boxes got, player, boxes)."""
    boxes = set(goals)
    player = rng.choice([x for x in floor if x not in boxes])
    for _ in range(steps):
        d = rng.choice(STEPS)
        if player + d in floor and player + d not in boxes:
            if player - d in boxes and rng.random() < 0.8:
                boxes ^= {player - d, player}
            player += d
    far = sum(min(abs(b // SIDE - g // SIDE) + abs(b % SIDE - g % SIDE) for g in goals) for b in boxes)
    return far, player, boxes


def main(seed: int, size: str) -> None:
    rng = random.Random(seed)
    if size == "small":
        rows, cols, count = rng.randint(2, 5), rng.randint(3, 5), rng.randint(1, 3)
        floor = room(rng, rows, cols, rng.randint(rows * cols * 3 // 4, rows * cols))
        goals = rng.sample(floor, count)
        _, player, boxes = max((scramble(rng, floor, goals, 60) for _ in range(8)), key=lambda s: s[0])
        if rng.random() < 0.3:  # placed blindly, so usually unsolvable
            player, *rest = rng.sample(floor, count + 1)
            boxes = set(rest)
    else:
        rows, cols, area, count = {"judge": (6, 7, 32, 3), "large": (7, 7, 41, 4)}[size]
        floor = room(rng, rows, cols, area)
        goals = rng.sample(floor[:12], count)
        _, player, boxes = max((scramble(rng, floor, goals, 1500) for _ in range(300)), key=lambda s: s[0])
    tiles = {x + a + b: "#" for x in floor for a in (-SIDE, 0, SIDE) for b in (-1, 0, 1)}
    for x in floor:
        tiles[x] = ("@+" if x == player else "$*" if x in boxes else " .")[x in goals]
    padded = size == "small" and rng.random() < 0.2
    for r in range(rows + 2):
        line = "".join(tiles.get(r * SIDE + c, " ") for c in range(cols + 2))
        if line.strip():
            print(line if padded else line.rstrip())


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
