"""Print one Clumsy Crucible input: crucible.py SEED small|judge|large."""
import random
import sys


def main(seed: int, size: str) -> None:
    rng = random.Random(seed)
    if size == "small":
        rows, cols = (rng.randint(1, rng.choice([2, 6, 13])) + rng.choice([0, 0, 4]) for _ in range(2))
        digits = rng.choice(["123456789", "123456789", "19", "1199999", "12"])
    else:
        rows = cols = {"judge": 141, "large": 700}[size]
        digits = "123456789"
    for _ in range(rows):
        print("".join(rng.choices(digits, k=cols)))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
