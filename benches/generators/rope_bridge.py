"""Print one rope-bridge input: rope_bridge.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    for _ in range({"small": rng.randint(1, 30), "judge": 2000, "large": 160000}[size]):
        print(rng.choice("UDLR"), rng.randint(1, 19))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
