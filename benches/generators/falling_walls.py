"""Print one falling-walls input: falling_walls.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n = {"small": rng.randint(2, 8), "judge": 60, "large": 310}[size]
    g = [rng.choices(".#", [2 if size == "small" else 7, 1], k=n) for _ in range(n)]
    g[n - 1][0] = g[0][n - 1] = "."
    if size != "small":
        for r in range(n - 8, n):
            g[r][:4] = "...."
    print(n)
    for row in g:
        print("".join(row))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
