"""Print one Fire input: fire.py SEED small|judge|large."""
import random
import sys


def tiny(rng: random.Random) -> list[str]:
    low = rng.choice([1, 4, 5])
    rows, cols = rng.randint(low, 8), rng.randint(low, 8)
    weights = [20, rng.choice([2, 6, 12]), rng.choice([0, 1, 2, 4])]
    grid = [rng.choices(".#F", weights, k=cols) for _ in range(rows)]
    margin = {1: 0, 4: 1, 5: 2}[low]
    grid[rng.randrange(margin, rows - margin)][rng.randrange(margin, cols - margin)] = "J"
    return ["".join(row) for row in grid]


def hall(rng: random.Random, side: int) -> list[str]:
    """A fenced hall with one exit in the far corner; the fires start close behind the runner."""
    table = bytes(ord("#" if i < 84 else ".") for i in range(256))
    grid = [bytearray(b"#" + rng.randbytes(side - 2).translate(table) + b"#") for _ in range(side)]
    grid[0][:] = grid[-1][:] = b"#" * side
    near = side // 8
    for r in range(-10, 10):
        grid[near + r][near - 10:near + 10] = grid[r - 11][-21:-1] = b"." * 20
    grid[near][near] = ord("J")
    grid[-1][-2] = ord(".")
    for _ in range(3):
        along = rng.randint(near // 2, 2 * near)
        r, c = rng.sample([rng.randint(1, near // 4), along], 2)
        grid[r][c] = ord("F")
    return [row.decode() for row in grid]


def main(seed: int, size: str) -> None:
    rng = random.Random(seed)
    if size == "small":
        mazes = [tiny(rng) for _ in range(rng.randint(1, 6))]
    else:
        count, side = {"judge": (3, 1000), "large": (7, 2000)}[size]
        mazes = [hall(rng, side) for _ in range(count)]
    print(len(mazes))
    for maze in mazes:
        print(len(maze), len(maze[0]))
        print("\n".join(maze))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
