"""Print one input for lumber. Usage: lumber.py SEED small|judge|large"""
import random
import sys


def first_repeat(grid: list[str], limit: int) -> tuple[int, int]:
    """The minute at which a state first recurs and the period, or (0, 0) if beyond the limit."""
    text, stride = " ".join(grid), len(grid[0]) + 1
    ground, trees, yards = (int("".join("01"[c == kind] for c in text), 2) for kind in ".|#")

    def beside(cells: int) -> tuple[int, int]:  # masks: at least one neighbour, at least three
        one = two = three = 0
        for shift in (1, stride - 1, stride, stride + 1):
            for near in (cells << shift, cells >> shift):
                one, two, three = one | near, two | one & near, three | two & near
        return one, three

    seen: dict[tuple[int, int], int] = {}
    for minute in range(limit + 1):
        if period := minute - seen.setdefault((trees, yards), minute):
            return minute, period
        (one_tree, three_trees), (one_yard, three_yards) = beside(trees), beside(yards)
        grown, cut, closed = ground & three_trees, trees & three_yards, yards & ~(one_tree & one_yard)
        ground, trees, yards = ground ^ grown ^ closed, trees ^ cut ^ grown, yards ^ closed ^ cut
    return 0, 0


def generate(rng: random.Random, size: str) -> list[str]:
    earliest, latest = {"small": (1, 500), "judge": (1, 5000), "large": (1500, 4000)}[size]
    must_cycle = size != "small" or rng.random() < 0.4
    while True:  # random fields can take far too long to repeat, so draw until one does not
        if size == "small":
            rows, cols = rng.randint(1, 14), rng.randint(1, 14)
            weights = rng.choice([(3, 1, 1), (1, 1, 1), (1, 6, 1), (2, 4, 1), (1, 1, 4)])
        else:
            rows = cols = 50 if size == "judge" else 200
            weights = (3, 1, 1)
        grid = ["".join(rng.choices(".|#", weights, k=cols)) for _ in range(rows)]
        minute, period = first_repeat(grid, latest)
        if minute >= earliest and (period > 1 or not must_cycle):
            return grid


if __name__ == "__main__":
    print("\n".join(generate(random.Random(int(sys.argv[1])), sys.argv[2])))
