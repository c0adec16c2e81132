"""Print one spinning-discs input: spinning_discs.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    T = {"small": 3, "judge": 3, "large": 330}[size]
    print(T)
    for _ in range(T):
        if size == "small":
            n, m, t, top = rng.randint(2, 5), rng.randint(2, 6), rng.randint(1, 6), 20
        else:
            n, m, t, top = 50, 50, 50, 1000
        print(n, m, t)
        for _ in range(n):
            print(*rng.choices(range(1, top + 1), k=m))
        for _ in range(t):
            print(rng.randint(2, n), rng.randint(0, 1), rng.randint(1, m - 1))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
