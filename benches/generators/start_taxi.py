"""Print one start-taxi input: start_taxi.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n, m = {"small": (rng.randint(4, 7), rng.randint(1, 4)), "judge": (20, 200), "large": (90, 1000)}[size]
    a = [[int(r > 0 and rng.random() < 0.2) for c in range(n)] for r in range(n)]
    free, seen = [(0, 0)], {(0, 0)}
    for r, c in free:
        for p in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)):
            if 0 <= min(p) and max(p) < n and not a[p[0]][p[1]] and p not in seen:
                seen.add(p)
                free.append(p)
    if size == "small":
        free = [(r, c) for r in range(n) for c in range(n) if not a[r][c]]
    print(n, m, rng.randint(3, 25) if size == "small" else 500000)
    for row in a:
        print(*row)
    print(*(x + 1 for x in rng.choice(free)))
    for p in rng.sample(free, m):
        q = p
        while q == p:
            q = rng.choice(free)
        print(*(x + 1 for x in p + q))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
