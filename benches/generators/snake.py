"""Print one Snake input: snake.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    if size == "small":
        n = rng.randint(3, 7)
        apples = rng.sample(range(1, n * n), n * n // 2)
        seconds = [rng.randint(1, n - 1)]
        for _ in range(9):
            seconds.append(seconds[-1] + rng.randint(1, 2))
        sides = ["D", *rng.choices("DL", [3, 1], k=9)]
    else:  # Laps round the rim, eating on the first one.
        n, count = {"judge": (100, 100), "large": (1000, 60000)}[size]
        apples = rng.sample([*range(1, n), *range(n * n - n, n * n)], 100)
        seconds = [(n - 1) * i for i in range(1, rng.randint(count * 9 // 10, count))]
        sides = ["D"] * len(seconds)
    print(n, len(apples), sep="\n")
    for apple in apples:
        print(apple // n + 1, apple % n + 1)
    print(len(seconds))
    for second, side in zip(seconds, sides):
        print(second, side)


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
