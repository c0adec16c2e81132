"""Print one mecho input: mecho.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n = {"small": rng.randint(4, 9), "judge": 300, "large": 1400}[size]
    g = [["T" if rng.random() < 0.2 else "G" for _ in range(n)] for _ in range(n)]
    if size == "small":
        for ch, p in zip("MDH" + "H" * rng.randint(0, 1), rng.sample(range(n * n), 4)):
            g[p // n][p % n] = ch
    else:
        for ch, r, c in [("M", n - 9, 8), ("D", n // 2, n - 9)] + [
            ("H", 4, rng.randrange(4, n // 4)) for _ in range(5)
        ]:
            for i in range(-3, 4):
                g[r + i][c - 3 : c + 4] = "G" * 7
            g[r][c] = ch
    print(n, rng.randint(1, 4) if size == "small" else 8)
    for row in g:
        print("".join(row))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
