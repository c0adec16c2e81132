"""Prints an input for minerals: generate.py SEED small|judge|large."""

import random
import sys

Cell = tuple[int, int]  # the height from 1, and the column


def floating(cave: set[Cell], start: Cell) -> frozenset[Cell]:
    """The cluster of `start`, or nothing if it touches the floor."""
    seen, todo = {start}, [start]
    while todo:
        h, c = todo.pop()
        if h == 1:
            return frozenset()
        for near in ((h + 1, c), (h, c - 1), (h, c + 1), (h - 1, c)):
            if near in cave and near not in seen:
                seen.add(near)
                todo.append(near)
    return frozenset(seen)


def throw(cave: set[Cell], h: int, columns: range) -> bool:
    """Throws a stick, unless two clusters would fall."""
    c = next((c for c in columns if (h, c) in cave), None)
    if c is None:
        return True
    cave.remove((h, c))
    beside = {(h + 1, c), (h, c - 1), (h, c + 1), (h - 1, c)} & cave
    loose = {floating(cave, near) for near in beside} - {frozenset()}
    if len(loose) > 1:
        cave.add((h, c))
        return False
    for cluster in loose:
        cave -= cluster
        fall = 1
        while all(a > fall and (a - fall, b) not in cave for a, b in cluster):
            fall += 1
        cave |= {(a - fall + 1, b) for a, b in cluster}
    return True


def main(rng: random.Random, size: str) -> None:
    small = (rng.randint(2, 8), rng.randint(2, 8), rng.randint(1, 12))
    rows, cols, n = {"small": small, "judge": (100, 100, 100), "large": (200, 200, 350)}[size]
    ore = {(h, c) for h in range(1, rows + 1) for c in range(cols) if rng.random() < 0.65}
    todo = [(1, c) for c in range(cols)]
    cave: set[Cell] = set()
    while todo:
        h, c = todo.pop()
        if (h, c) in ore and (h, c) not in cave:
            cave.add((h, c))
            todo += [(h + 1, c), (h, c - 1), (h, c + 1), (h - 1, c)]
    print(rows, cols)
    for h in range(rows, 0, -1):
        print("".join("x" if (h, c) in cave else "." for c in range(cols)))
    heights: list[int] = []
    while len(heights) < n:
        h = rng.randint(1, rows)
        if throw(cave, h, range(cols)[:: -1 if len(heights) % 2 else 1]):
            heights.append(h)
    print(n)
    print(*heights)


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
