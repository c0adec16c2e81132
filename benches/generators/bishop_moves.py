"""Print one bishop-moves input: bishop_moves.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n = {"small": rng.randint(3, 10), "judge": 1500, "large": 2800}[size]
    rows = [rng.choices(".#", (85, 15), k=n) for _ in range(n)]
    if size == "small":
        start, goal = rng.sample([(r, c) for r in range(n) for c in range(n) if (r + c) % 2 == 0], 2)
    else:
        start, goal = (2, 2), (n - 3, n - 3)
        for i in range(6):
            rows[i][:6] = rows[-1 - i][-6:] = "......"
    print(n)
    for r, c in (start, goal):
        rows[r][c] = "."
        print(r + 1, c + 1)
    for row in rows:
        print("".join(row))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
