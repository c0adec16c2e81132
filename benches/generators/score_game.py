"""Print one Score game input: score_game.py SEED small|judge|large."""
import random
import sys


def span(rng: random.Random, length: int, slack: int) -> tuple[int, int]:
    """A first and a last index, each within slack of its end of the board."""
    a, b = 1 + rng.randrange(slack), length - rng.randrange(slack)
    return min(a, b), max(a, b)


def main(seed: int, size: str) -> None:
    rng = random.Random(seed)
    if size == "small":
        rows, cols, count = rng.randint(1, 7), rng.randint(1, 7), rng.randint(1, 5)
        slack_r, slack_c = rows, cols
    else:
        rows, count = {"judge": (2000, 1), "large": (2000, 36)}[size]
        cols = rows
        slack_r = slack_c = 100
    plus = rng.randint(80, 176)
    table = bytes(ord("+" if i < plus else "-") for i in range(256))
    print(rows, cols)
    for _ in range(rows):
        print(rng.randbytes(cols).translate(table).decode())
    print(count)
    print(1, 1, rows, cols)
    for _ in range(count - 1):
        (top, bottom), (left, right) = span(rng, rows, slack_r), span(rng, cols, slack_c)
        print(top, left, bottom, right)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
