"""Print one mooyo-mooyo input: mooyo_mooyo.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    n, m = {"small": (rng.randint(2, 9), rng.randint(2, 8)), "judge": (100, 10), "large": (1200, 800)}[size]
    k = rng.randint(2, 5) if size == "small" else 4
    tops = [rng.randint(0, n // 4) for _ in range(m)]
    print(n, m, k)
    for r in range(n):
        print("".join(rng.choice("12345") if r >= t else "0" for t in tops))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
