"""Print one Firestorm input: firestorm.py SEED small|judge|large."""
import random
import sys


def main(seed: int, size: str) -> None:
    rng = random.Random(seed)
    if size == "small":
        n, storms = rng.randint(1, 3), rng.randint(1, 8)
        most, bare = rng.choice([1, 3, 8, 1000]), rng.choice([0, 0.1, 0.4])
    else:
        n, storms = {"judge": (6, 1000), "large": (8, 750)}[size]
        most, bare = 1000, rng.uniform(0.1, 0.15)
    print(n, storms)
    for _ in range(2**n):
        print(*(0 if rng.random() < bare else rng.randint(1, most) for _ in range(2**n)))
    print(*(rng.randint(0, n) for _ in range(storms)))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
