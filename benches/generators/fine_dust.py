"""Print one fine-dust input: fine_dust.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    R, C, T = {
        "small": (rng.randint(6, 9), rng.randint(6, 9), rng.randint(1, 30)),
        "judge": (50, 50, 1000),
        "large": (200, 200, 1000),
    }[size]
    a = [[rng.randint(1, 1000) if rng.random() < 0.5 else 0 for _ in range(C)] for _ in range(R)]
    top = rng.randint(2, R - 4)
    a[top][0] = a[top + 1][0] = -1
    print(R, C, T)
    for row in a:
        print(*row)


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
