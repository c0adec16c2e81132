"""Print one synchronized-players input: synchronized_players.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n = {"small": rng.randint(2, 7), "judge": 30, "large": 62}[size]
    g = [rng.choices(".#", [7, 1], k=n) for _ in range(n)]
    if size == "small":
        for p in rng.sample(range(n * n), 2):
            g[p // n][p % n] = "P"
    else:
        # The large input has a wall between the players, so every state is visited.
        for r in range(n - (size == "judge") * 3):
            g[r][n // 2] = "#"
        for c in (n // 4, 3 * n // 4):
            g[n // 2][c - 3:c + 4] = "...P..."
    print(n)
    for row in g:
        print("".join(row))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
