"""Print one plan-a input: plan_a.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    T = {"small": 6, "judge": 50, "large": 30}[size]
    print(T)
    for _ in range(T):
        n, m = {"small": (rng.randint(1, 5), rng.randint(2, 5)), "judge": (10, 10), "large": (450, 450)}[size]
        g = [rng.choices(".*#", [15, 3, 2], k=m) for _ in range(2 * n)]
        if size == "large":
            for r in range(6):
                g[r][:6] = "......"
        g[0][0] = "S"
        g[rng.choice([n - 1, 2 * n - 1])][rng.randint(m // 2, m - 1)] = "P"
        print(n, m, rng.randint((n + m) * 2 // 3, (n + m) * 4 // 3))
        for r, row in enumerate(g):
            print("\n" * (r == n) + "".join(row))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
