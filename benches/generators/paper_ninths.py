"""Print one paper-ninths input: paper_ninths.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n = {"small": rng.choice([1, 3, 9, 9, 27]), "judge": 243, "large": 2187}[size]
    a = [[0] * n for _ in range(n)]

    def fill(r: int, c: int, s: int) -> None:
        if s == 1 or s < n and rng.random() < 0.12:
            x = rng.choice((-1, 0, 1))
            for y in range(r, r + s):
                a[y][c : c + s] = [x] * s
        else:
            for i in range(9):
                fill(r + i // 3 * (s // 3), c + i % 3 * (s // 3), s // 3)

    fill(0, 0, n)
    print(n)
    for row in a:
        print(" ".join(map(str, row)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
