"""Print one Dungeon Master input: dungeon.py SEED small|judge|large."""
import random
import sys


def scatter(rng: random.Random, count: int, rock: float) -> bytearray:
    table = bytes(ord("#" if i < rock * 256 else ".") for i in range(256))
    return bytearray(rng.randbytes(count).translate(table))


def show(cells: bytearray, levels: int, rows: int, cols: int) -> None:
    print(levels, rows, cols)
    lines = [cells[i:i + cols].decode() for i in range(0, len(cells), cols)]
    for level in range(levels):
        print("\n".join(lines[level * rows:(level + 1) * rows]), end="\n\n")


def tiny(rng: random.Random) -> None:
    levels, rows = rng.randint(1, 4), rng.randint(1, 4)
    cols = rng.randint(2 if levels * rows == 1 else 1, 4)
    cells = scatter(rng, levels * rows * cols, rng.choice([0.1, 0.4, 0.55, 0.7]))
    start, goal = rng.sample(range(len(cells)), 2)
    cells[start], cells[goal] = b"SE"
    show(cells, levels, rows, cols)


def cube(rng: random.Random, side: int) -> None:
    """The start has a clearing in one corner; the exit, in the opposite corner, is sometimes sealed in."""
    cells = scatter(rng, side**3, rng.uniform(0.57, 0.62))
    far = b"#" if rng.random() < 0.25 else b"."
    for at in ((level * side + row) * side for level in range(6) for row in range(6)):
        cells[at:at + 6] = b"." * 6
        cells[len(cells) - at - 6:len(cells) - at] = far * 6
    cells[0], cells[-1] = b"SE"
    show(cells, side, side, side)


def main(seed: int, size: str) -> None:
    rng = random.Random(seed)
    for _ in range({"small": rng.randint(1, 6), "judge": 10, "large": 3}[size]):
        if size == "small":
            tiny(rng)
        else:
            cube(rng, 30 if size == "judge" else 200)
    print("0 0 0")


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
