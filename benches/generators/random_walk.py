"""Print one Random walk input: random_walk.py SEED small|judge|large."""
import random
import sys

Cell = tuple[int, int]


def expectation(maze: list[str]) -> float | None:
    """The answer, or None for `never`. Cells are removed one by one without subtracting, which keeps the error tiny."""
    mark = {(r, c): ch for r, row in enumerate(maze) for c, ch in enumerate(row) if ch != "#"}
    start = next(cell for cell in mark if mark[cell] == "S")
    links: dict[Cell, dict[Cell, float]] = {}  # each link is kept at the end that is removed first
    leak: dict[Cell, float] = {}
    steps: dict[Cell, float] = {}

    def rank(cell: Cell) -> tuple[int, int, int]:
        return (0, *cell) if cell < start else (1, -cell[0], -cell[1])

    todo = [start]
    while todo:
        r, c = cell = todo.pop()
        if cell in links:
            continue
        near = [p for p in [(r - 1, c), (r, c + 1), (r + 1, c), (r, c - 1)] if p in mark]
        if any(mark[p] == "O" for p in near):
            return None
        floor = [p for p in near if mark[p] != "E"]
        links[cell] = {p: 1.0 for p in floor if rank(p) > rank(cell)}
        leak[cell], steps[cell] = len(near) - len(floor), len(near)
        todo += floor
    if not any(leak.values()):
        return None
    for cell in sorted(links, key=rank):
        later = sorted(links[cell].items(), key=lambda item: rank(item[0]))
        total = leak[cell] + sum(weight for _, weight in later)
        for i, (p, weight) in enumerate(later):
            share, row = weight / total, links[p]
            leak[p] += share * leak[cell]
            steps[p] += share * steps[cell]
            for q, other in later[i + 1:]:
                row[q] = row.get(q, 0.0) + share * other
    return steps[start] / leak[start]


def scatter(rng: random.Random, rows: int, cols: int, walls: float, marks: str) -> list[str]:
    cells = ["#" if rng.random() < walls else "." for _ in range(rows * cols)]
    for spot, mark in zip(rng.sample(range(rows * cols), min(len(marks), rows * cols)), marks):
        cells[spot] = mark
    return ["".join(cells[r * cols:(r + 1) * cols]) for r in range(rows)]


def draw(rng: random.Random, size: str, pit: bool) -> list[str]:
    """A maze whose answer is safely away from a rounding boundary (2e-5: twice the promised margin)."""
    while True:
        if size == "small":
            marks = "S" + "E" * rng.choice([0, 1, 1, 1, 2, 2, 3]) + "O" * pit
            maze = scatter(rng, rng.randint(1, 5), rng.randint(1, 6), rng.choice([0, 0.15, 0.35]), marks)
        else:
            maze = scatter(rng, 30, 30, rng.uniform(0.05, 0.25), "S" + "E" * rng.randint(1, 3) + "O" * pit)
        value = expectation(maze)
        if value is None or abs(value * 1000 % 1 - 0.5) > 0.02:
            return maze


def main(seed: int, size: str) -> None:
    rng = random.Random(seed)
    if size == "small":
        pits = [rng.random() < 0.2 for _ in range(rng.randint(1, 5))]
    else:
        pits = [i % 10 == 9 for i in range({"judge": 10, "large": 65}[size])]
        rng.shuffle(pits)
    print(len(pits))
    for pit in pits:
        maze = draw(rng, size, pit)
        print(len(maze), len(maze[0]))
        print("\n".join(maze))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
