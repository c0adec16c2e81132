"""Print one Blizzard Basin input: blizzard.py SEED small|judge|large."""
import random
import sys


def main(seed: int, size: str) -> None:
    rng = random.Random(seed)
    if size == "small":
        height, width = rng.randint(1, 5), rng.randint(1, 6)
        density = rng.choice([0.1, 0.3, 0.45, 0.6, 0.75])
        winds = rng.choice(["<>^v", "<>^v", "<>^v", "<<>v", "^^v>", "<^", ">v"])
    else:
        height, width = {"judge": rng.choice([(25, 120), (35, 100)]), "large": (100, 300)}[size]
        density, winds = 0.85, "<>^v"
    print("#." + "#" * width)
    for _ in range(height):
        row = ""
        for c in range(width):
            # Full-size inputs, like the original ones, keep vertical winds out of the gaps' columns.
            choices = "<>" if size != "small" and c in (0, width - 1) else winds
            row += rng.choice(choices) if rng.random() < density else "."
        print(f"#{row}#")
    print("#" * width + ".#")


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
