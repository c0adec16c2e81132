"""Print one switching-lights input: switching_lights.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n = {"small": rng.randint(2, 6), "judge": 70, "large": 230}[size]

    def near(x: int) -> int:
        return min(max(x + rng.randint(-2, 2), 1), n)

    sw = [
        (r, c, near(r), near(c))
        for r in range(1, n + 1)
        for c in range(1, n + 1)
        for _ in range(rng.randint(1, 4) if size == "small" else rng.randint(3, 6))
    ]
    start = 2 if size == "small" else 7
    sw += [(1, 1, r, c) for r in range(1, start + 1) for c in range(1, start + 1) if rng.random() < 0.9]
    rng.shuffle(sw)
    print(n, len(sw))
    for s in sw:
        print(*s)


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
