"""Print one virus input: virus.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    if size == "small":
        bursts = rng.randint(0, rng.choice([10, 100, 500, 3000]))
        rows, cols = rng.choice([1, 3, 5]), rng.choice([1, 3, 5])
        infected = rng.choice([0, 0.3, 0.5, 0.7, 1])
    else:
        bursts = {"judge": 10**7, "large": 10**8}[size]
        rows, cols, infected = 25, 25, 0.5
    print(bursts)
    for _ in range(rows):
        print("".join(rng.choices("#.", [infected, 1 - infected], k=cols)))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
