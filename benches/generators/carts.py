"""Print one carts input: carts.py SEED small|judge|large."""
import random
import sys

Map = dict[tuple[int, int], str]  # (row, column) -> character
HEADINGS = {"^": (-1, 0), "v": (1, 0), "<": (0, -1), ">": (0, 1)}


def tracks(rng: random.Random, side: int, tries: int) -> Map:
    """Rectangular loops that touch only by crossing at right angles."""
    cells: Map = {}
    for _ in range(tries):
        (top, bottom), (left, right) = (sorted(rng.sample(range(side), 2)) for _ in range(2))
        loop = {(r, c): "-" for r in (top, bottom) for c in range(left, right)}
        loop |= {(r, c): "|" for r in range(top, bottom) for c in (left, right)}
        loop |= {(top, left): "/", (top, right): "\\", (bottom, left): "\\", (bottom, right): "/"}
        if all(at not in cells or cells[at] + piece in ("-|", "|-") for at, piece in loop.items()):
            cells |= {at: "+" if at in cells else piece for at, piece in loop.items()}
    return cells


def finishes(cells: Map, ticks: int) -> bool:
    """Whether at most one cart is left within the given number of ticks."""
    carts = {at: (*HEADINGS[mark], 0) for at, mark in cells.items() if mark in HEADINGS}
    for _ in range(ticks):
        for r, c in sorted(carts):
            if (r, c) not in carts:
                continue
            dr, dc, turn = carts.pop((r, c))
            at = r + dr, c + dc
            if carts.pop(at, None):
                continue
            if cells[at] == "+":
                dr, dc, turn = [(-dc, dr, 1), (dr, dc, 2), (dc, -dr, 0)][turn]
            elif cells[at] in "/\\":
                dr, dc = (-dc, -dr) if cells[at] == "/" else (dc, dr)
            carts[at] = dr, dc, turn
        if len(carts) < 2:
            return True
    return False


def yard(rng: random.Random, side: int, carts: int) -> list[str]:
    while True:
        cells = tracks(rng, side, side)
        straight = [at for at, piece in cells.items() if piece in "-|"]
        if len(straight) < carts:
            continue
        for at in rng.sample(straight, carts):
            cells[at] = rng.choice("<>" if cells[at] == "-" else "^v")
        if finishes(cells, side * side):
            return ["".join(cells.get((r, c), " ") for c in range(side)) for r in range(side)]


def main(rng: random.Random, size: str) -> None:
    if size == "large":  # a mosaic of separate yards, of which just one keeps a cart
        kinds = [yard(rng, 150, 16) for _ in range(16)]
        bands = [rng.choices(kinds, k=24) for _ in range(24)]
        rng.choice(bands)[rng.randrange(24)] = yard(rng, 150, 17)
        rows = ["".join(parts) for band in bands for parts in zip(*band)]
    else:
        side, carts = {"small": (rng.randint(4, 12), rng.randint(2, 7)), "judge": (150, 17)}[size]
        rows = yard(rng, side, carts)
    print("\n".join(row.rstrip() for row in rows).rstrip())


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
