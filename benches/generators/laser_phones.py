"""Print one laser-phones input: laser_phones.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    H, W = {"small": (rng.randint(2, 9), rng.randint(2, 9)), "judge": (100, 100), "large": (1600, 1600)}[size]
    g = [["*" if rng.random() < 0.22 else "." for _ in range(W)] for _ in range(H)]
    if size != "small":
        for i in range(8):
            g[i][:8] = g[-1 - i][-8:] = "." * 8
    for p in rng.sample(range(H * W), 2) if size == "small" else [0, H * W - 1]:
        g[p // W][p % W] = "C"
    print(W, H)
    for row in g:
        print("".join(row))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
