"""Print one input for lakes. Usage: lakes.py SEED small|judge|large"""
import random
import sys


def generate(rng: random.Random, size: str) -> list[str]:
    if size == "small":
        rows, cols = rng.randint(1, 9), rng.randint(1, 9)
        wet = rng.choice([0.0, 0.15, 0.25, 0.3, 0.35, 0.4, 0.5, 1.0])
    else:  # near 0.41 there are lakes of every size
        rows = cols = {"judge": 100, "large": 4500}[size]
        wet = rng.uniform(0.38, 0.44)
    cell = bytes(ord("W" if byte < wet * 256 else ".") for byte in range(256))
    return [f"{rows} {cols}", *(rng.randbytes(cols).translate(cell).decode() for _ in range(rows))]


if __name__ == "__main__":
    print("\n".join(generate(random.Random(int(sys.argv[1])), sys.argv[2])))
