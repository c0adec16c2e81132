"""Print one cleaning-robot input: cleaning_robot.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    for _ in range({"small": 3, "judge": 2, "large": 36}[size]):
        w, h, k = (rng.randint(2, 6), rng.randint(3, 6), rng.randint(0, 4)) if size == "small" else (20, 20, 10)
        g = rng.choices(".x", [5, 1], k=w * h)
        for i, p in enumerate(rng.sample(range(w * h), k + 1)):
            g[p] = "*" if i else "o"
        print(w, h)
        for r in range(h):
            print("".join(g[r * w:r * w + w]))
    print(0, 0)


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
