"""Print one ice-floor input: ice_floor.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n, m = {
        "small": (rng.randint(3, 10), rng.randint(3, 10)),
        "judge": (200, 200),
        "large": (2500, 2500),
    }[size]
    p = 0.2 if size == "small" else 0.1
    g = [
        ["#" if r in (0, n - 1) or c in (0, m - 1) or rng.random() < p else "." for c in range(m)]
        for r in range(n)
    ]
    g[1][1] = "."
    if size != "small":
        # A staircase of slides leads away from the corner.
        for i in range(1, 40, 3):
            for j in range(4):
                g[i][i + j] = g[i + j][i + 3] = "."
            g[i][i + 4] = g[i + 4][i + 3] = "#"
    print(n, m)
    for row in g:
        print("".join(row))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
