"""Print one input for knight. Usage: knight.py SEED small|judge|large"""
import random
import sys


def generate(rng: random.Random, size: str) -> list[str]:
    count = {"small": rng.randint(1, 6), "judge": 50, "large": 12}[size]
    lines = [str(count)]
    for _ in range(count):
        if size == "small":
            side = rng.choice([1, 2, 3, 3, 3, 4, 4, 5, rng.randint(6, 12), rng.randint(6, 12)])
        elif size == "judge":
            side = rng.choice([300, rng.randint(4, 300)])
        else:
            side = rng.randint(1800, 2000)
        start, goal = ([rng.randrange(side), rng.randrange(side)] for _ in range(2))
        if size == "large":  # near opposite corners, so the search covers most of the board
            start = [rng.choice([x // 10, side - 1 - x // 10]) for x in start]
            goal = [x // 10 if 2 * far > side else side - 1 - x // 10 for x, far in zip(goal, start)]
        lines += [str(side), f"{start[0]} {start[1]}", f"{goal[0]} {goal[1]}"]
    return lines


if __name__ == "__main__":
    print("\n".join(generate(random.Random(int(sys.argv[1])), sys.argv[2])))
