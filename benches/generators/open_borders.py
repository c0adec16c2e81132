"""Print one Open Borders input: open_borders.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    count = {"small": 5, "judge": 2, "large": 60}[size]
    print(count)
    for _ in range(count):
        n = rng.randint(1, 5) if size == "small" else 50
        low = rng.randint(1, 30 if size == "small" else 3)
        print(n, low, low + rng.randint(10, 20))
        for _ in range(n):
            print(*rng.choices(range(101), k=n))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
