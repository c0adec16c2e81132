"""Print one shortest-bridge input: shortest_bridge.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n = {"small": rng.randint(3, 10), "judge": 100, "large": 2200}[size]
    a = [[0] * n for _ in range(n)]
    # Two ragged islands in opposite corners, each a comb on the edge.
    side = max(1, n // 3)
    for flip in (0, 1):
        for r in range(rng.randint((side + 1) // 2, side)):
            for c in range(rng.randint(1, side)):
                a[n - 1 - r if flip else r][n - 1 - c if flip else c] = 1
    if rng.random() < 0.5:
        a.reverse()
    print(n)
    for row in a:
        print(" ".join(map(str, row)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
