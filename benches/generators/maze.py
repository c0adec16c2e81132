"""Print one maze input: maze.py SEED small|judge|large."""
import random
import sys


def case(rng: random.Random, rows: int, cols: int, k: int, stones: float, far: bool) -> None:
    cells = rng.choices("#.", [stones, 1 - stones], k=rows * cols)
    if far:  # opposite corners, each cleared so that the search cannot end at once
        for i in range(20):
            for j in range(20):
                cells[i * cols + j] = cells[-1 - i * cols - j] = "."
    you, goal = (0, -1) if far else rng.sample(range(rows * cols), 2)
    cells[you], cells[goal] = "Y", "G"
    print(rows, cols, k)
    for r in range(rows):
        print("".join(cells[r * cols : (r + 1) * cols]))


def main(rng: random.Random, size: str) -> None:
    cases = {"small": rng.randint(1, 4), "judge": 10, "large": 2}[size]
    print(cases)
    for i in range(cases):
        if size == "large":
            case(rng, 1500, 1500, 9 + i, rng.uniform(0.42, 0.46), True)
            continue
        rows, cols = (100, 100) if size == "judge" else (rng.randint(1, 6), rng.randint(2, 6))
        case(rng, rows, cols, rng.randint(2, 10), rng.choice([0.2, 0.4, 0.55, 0.7]), False)


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
