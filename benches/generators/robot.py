"""Print one robot input: robot.py SEED small|judge|large."""
import random
import sys


def winding(rng: random.Random, height: int, width: int) -> tuple[list[str], int]:
    """A tour round a random spanning tree of 2x2 blocks, redirected just before it closes."""
    # Every block but the first is joined to the block north ("n") or west ("w") of it.
    links = ["-" + "w" * (width - 1)]
    links += ["n" + "".join(rng.choices("nw", k=width - 1)) for _ in range(height - 1)]

    def weave(left: str, left_arrows: str, right: str, right_arrows: str) -> str:
        row = bytearray(2 * width)
        row[0::2] = left.translate(str.maketrans("nw-", left_arrows)).encode()
        row[1::2] = right.translate(str.maketrans("nw-", right_arrows)).encode()
        return row.decode()

    grid = []
    for here, below in zip(links, links[1:] + ["-" * width]):
        grid += [weave(here, "SWS", here, "NWW"), weave(below, "SEE", here[1:] + "-", "NEN")]
    entry = 2 * rng.randrange(width) + 1
    grid[0] = grid[0][:entry] + rng.choice("NSW") + grid[0][entry + 1 :]
    return grid, entry


def scattered(rng: random.Random, side: int) -> tuple[list[str], int]:
    rows, cols = rng.randint(1, side), rng.randint(1, side)
    return ["".join(rng.choices("NSSEW", k=cols)) for _ in range(rows)], rng.randint(1, cols)


def main(rng: random.Random, size: str) -> None:
    cases, side = {"small": (rng.randint(1, 6), 4), "judge": (50, 10), "large": (3, 3100)}[size]
    for _ in range(cases):
        if size == "large":
            grid, entry = winding(rng, side // 2, side // 2)
        elif rng.random() < 0.25:
            grid, entry = winding(rng, rng.randint(1, side // 2), rng.randint(1, side // 2))
        else:
            grid, entry = scattered(rng, side)
        print(len(grid), len(grid[0]), entry)
        print("\n".join(grid))
    print("0 0 0")


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
