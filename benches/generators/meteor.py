"""Print one meteor input: meteor.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    side, slack, latest, extra = {
        "small": (rng.randint(0, 6), rng.choice((3, 8, 14)), 30, rng.randint(1, 4)),
        "judge": (300, 400, 1000, 31000),
        "large": (3100, 3000, 9999, 10000),
    }[size]
    # Crosses on this lattice ruin the whole square, so the walker has far to go.
    spots = [(x, y) for y in range(-1, side + 1) for x in range((1 - 2 * y) % 5 - 1, side + 1, 5)]
    if size == "small":
        keep = rng.choice((0.3, 0.9, 1, 1))
        spots = [s for s in spots if rng.random() < keep]
    spots += [(rng.randint(0, side), rng.randint(0, side)) for _ in range(extra)]
    early = {"small": 0.1, "judge": 0.03, "large": 0.1}[size]
    out = []
    for x, y in spots:
        x, y = x + (x < 0), y + (y < 0)
        # Early meteors are obstacles; in the bigger sizes they avoid the origin.
        if rng.random() < early and (size == "small" or x + y > 30):
            t = int(rng.random() * (x + y + 1))
        else:
            t = x + y + int(rng.random() * slack) + (0 if size == "small" else 10)
        out.append(f"{x} {y} {min(t, latest)}")
    rng.shuffle(out)
    print(len(out))
    print("\n".join(out))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
