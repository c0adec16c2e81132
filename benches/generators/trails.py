"""Print one input for trails. Usage: trails.py SEED small|judge|large"""
import random
import sys


def walk(rng: random.Random, length: int, turn: float) -> list[int]:
    """Heights that go up or down by one at each step and seldom change direction."""
    heights, slope = [rng.randrange(10)], rng.choice([-1, 1])
    while len(heights) < length:
        if rng.random() < turn:
            slope = -slope
        heights.append(heights[-1] + slope)
    return heights


def generate(rng: random.Random, size: str) -> list[str]:
    if size == "small":
        rows, cols = rng.randint(1, 12), rng.randint(8, 14)
        if rng.random() < 0.5:
            rows, cols = cols, rows
        noise, turn = rng.choice([0.0, 0.05, 0.1, 0.2]), rng.choice([0.0, 0.0, 0.1])
    else:
        rows = cols = {"judge": 60, "large": 3000}[size]
        noise, turn = 0.12, 0.15
    junk = "0123456789" if size == "judge" else "0123456789..."
    profile = rng.choice(["0123456789", "012345678987654321"]) if size == "small" else "012345678987654321"
    across, grid = walk(rng, cols, turn), []
    for base in walk(rng, rows, turn):
        row = [profile[(base + height) % len(profile)] for height in across]
        grid.append("".join([rng.choice(junk) if rng.random() < noise else cell for cell in row]))
    return grid


if __name__ == "__main__":
    print("\n".join(generate(random.Random(int(sys.argv[1])), sys.argv[2])))
