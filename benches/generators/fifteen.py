"""Print one Fifteen input: fifteen.py SEED small|judge|large."""
import random
import sys

APART = [[abs(a // 4 - b // 4) + abs(a % 4 - b % 4) for b in range(16)] for a in range(16)]
NEAR = [[b for b in range(16) if APART[a][b] == 1] for a in range(16)]


def scramble(rng: random.Random, moves: int) -> list[int]:
    tray, gap, last = [*range(1, 16), 0], 15, -1
    for _ in range(moves):
        cell = rng.choice([near for near in NEAR[gap] if near != last])
        tray[gap], tray[cell] = tray[cell], 0
        gap, last = cell, gap
    return tray


def estimate(tray: list[int]) -> int:
    return sum(APART[tile - 1][cell] for cell, tile in enumerate(tray) if tile)


def effort(tray: list[int], limit: int) -> tuple[int, int] | None:
    """The fewest moves and the number of trays that A* expands, or None if that is more than limit."""
    total = estimate(tray)
    layer = [(sum(tile << 4 * cell for cell, tile in enumerate(tray)), tray.index(0), total)]
    done: set[int] = set()
    while True:
        later = []  # a move leaves moves + estimate as it is or raises it by 2
        while layer:
            code, gap, left = layer.pop()
            if left == 0:
                return total, len(done)
            if code in done:
                continue
            done.add(code)
            if len(done) > limit:
                return None
            for cell in NEAR[gap]:
                tile = code >> 4 * cell & 15
                moved = code - (tile << 4 * cell) + (tile << 4 * gap)
                if moved in done:
                    continue
                if APART[tile - 1][gap] < APART[tile - 1][cell]:
                    layer.append((moved, cell, left - 1))
                else:
                    later.append((moved, cell, left + 1))
        layer, total = later, total + 2


def hard(rng: random.Random, budget: int) -> list[list[int]]:
    """Trays that need 30 to 45 moves, until A* has about budget expansions to make in all."""
    trays: list[list[int]] = []
    spent = 0
    while spent < budget and len(trays) < 200:
        moves = rng.randint(34, 45)
        tray = scramble(rng, moves)
        if moves - estimate(tray) > 12:  # too likely to exceed the limit below
            continue
        found = effort(tray, budget // 5)
        if found and found[0] >= 30:
            trays.append(tray)
            spent += found[1]
    return trays


def main(seed: int, size: str) -> None:
    rng = random.Random(seed)
    if size == "small":
        trays = [scramble(rng, rng.randint(0, rng.choice([4, 14, 22]))) for _ in range(rng.randint(1, 4))]
    else:
        trays = hard(rng, {"judge": 100_000, "large": 850_000}[size])
    print(len(trays))
    for tray in trays:
        for r in range(4):
            print(*tray[4 * r:4 * r + 4])


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
