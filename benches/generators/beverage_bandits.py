"""Print one beverage-bandits input: beverage_bandits.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n, units = {"small": (rng.randint(5, 9), rng.randint(2, 6)), "judge": (32, 30), "large": (70, 120)}[size]
    # A random walk digs the cave, so it is connected.
    g = [["#"] * n for _ in range(n)]
    r = c = n // 2
    dug: list[tuple[int, int]] = []
    while len(dug) < (n - 2) ** 2 * 0.7:
        if g[r][c] == "#":
            g[r][c] = "."
            dug.append((r, c))
        a, b = rng.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])
        r, c = min(max(r + a, 1), n - 2), min(max(c + b, 1), n - 2)
    for i, (r, c) in enumerate(rng.sample(dug, units)):
        g[r][c] = "EG"[i % 2]
    for row in g:
        print("".join(row))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
