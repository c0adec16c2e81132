"""Print one lc-display input: lc_display.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    for _ in range({"small": 3, "judge": 200, "large": 80000}[size]):
        print(rng.randint(1, 3 if size == "small" else 10), rng.randrange(10 ** rng.randint(1, 8)))
    print(0, 0)


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
