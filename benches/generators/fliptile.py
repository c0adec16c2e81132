"""Print one fliptile input: fliptile.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    m, n = {"small": (rng.randint(1, 6), rng.randint(1, 6)), "judge": (15, 15), "large": (19, 19)}[size]
    tiles = [[0] * n for _ in range(m)]
    for r in range(m):
        for c in range(n):
            if rng.random() < 0.5:
                for a, b in ((r, c), (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)):
                    if 0 <= a < m and 0 <= b < n:
                        tiles[a][b] ^= 1
    if size == "small" and rng.random() < 0.5:
        # This may leave no solution.
        tiles[0][0] ^= 1
    print(m, n)
    for row in tiles:
        print(*row)


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
