"""Print one Image enhance input: image_enhance.py SEED small|judge|large."""
import random
import sys


def pixels(rng: random.Random, count: int, density: float) -> str:
    return "".join("#" if rng.random() < density else "." for _ in range(count))


def main(seed: int, size: str) -> None:
    rng = random.Random(seed)
    if size == "small":
        rows, cols, steps = rng.randint(1, 5), rng.randint(1, 5), rng.randint(0, 6)
        ends, density = rng.choice(["#.", "#.", "#.", "..", ".#", "##"]), rng.choice([0.1, 0.5, 0.5, 0.9])
    else:  # the background flips, and an even number of steps leaves it dark
        rows, steps = {"judge": (100, 50), "large": (200, 330)}[size]
        cols, ends, density = rows, "#.", 0.5
    print(rows, cols, steps)
    print(ends[0] + pixels(rng, 510, density) + ends[1])
    for _ in range(rows):
        print(pixels(rng, cols, 0.5))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
