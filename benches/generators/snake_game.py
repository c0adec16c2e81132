"""Prints an input for snake-game: generate.py SEED small|judge|large."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = sys.argv[2]
STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def game(width: int, height: int, length: int, hunger: float) -> str:
    """A player who avoids crashes where possible, with food laid along the way."""
    body = [(0, 0)]
    food: list[tuple[int, int]] = []
    moves = [rng.choice("DR")]
    visited: set[tuple[int, int]] = set()
    while len(moves) < length:
        r, c = body[-1]
        dr, dc = STEPS[moves[-1]]
        r, c = r + dr, c + dc
        body.append((r, c))
        if len(food) < 50 and (r, c) not in visited and rng.random() < hunger:
            food.append((r, c))
            visited = set(body)
        else:
            body.pop(0)
            visited.add((r, c))
        safe = [
            m
            for m, (a, b) in STEPS.items()
            if 0 <= r + a < height and 0 <= c + b < width and (r + a, c + b) not in body[1:]
        ]
        if not safe:
            moves.append(rng.choice("UDLR"))
            break
        straight_on = moves[-1] in safe and rng.random() < 0.95
        moves.append(moves[-1] if straight_on else rng.choice(safe))
    moves += rng.choices("UDLR", k=rng.randint(0, 3))
    lines = [f"{width} {height} {len(food)}", *(f"{r} {c}" for r, c in food), "".join(moves)]
    return "\n".join(lines)


if size == "small":
    games = [game(rng.randint(2, 6), rng.randint(2, 6), 30, 0.3) for _ in range(5)]
else:
    count = 5 if size == "judge" else 100
    games = [game(rng.randint(50, 200), rng.randint(50, 200), 10_000, 0.005) for _ in range(count)]
    if size == "large":
        games = rng.choices(games, k=1800)
print(len(games))
print("\n".join(games))
