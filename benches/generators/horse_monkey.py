"""Print one horse-monkey input: horse_monkey.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    K, W, H, p = {
        "small": (rng.randint(0, 3), rng.randint(1, 8), rng.randint(1, 8), 0.4),
        "judge": (30, 200, 200, 0.25),
        "large": (30, 480, 480, 0.25),
    }[size]
    a = [[int(rng.random() < p) for _ in range(W)] for _ in range(H)]
    a[0][0] = a[-1][-1] = 0
    if size != "small":
        a[1][2] = a[-2][-3] = 0
    print(K)
    print(W, H)
    for row in a:
        print(*row)


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
