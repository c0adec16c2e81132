"""Print one octopus input: octopus.py SEED small|judge|large."""
import random
import sys


def synchronises(rows: list[str], rounds: int) -> bool:
    """Simulate in one big integer: 5 bits per cell holding charge + 6, so bit 4 means a flash."""
    line = 5 * (len(rows[0]) + 1)
    ones = int("0".join("1" * len(row) for row in rows), 32)
    e = int("0".join(rows), 32) + 6 * ones
    for _ in range(rounds):
        e, live = e + ones, ones
        while fire := e >> 4 & live:
            live ^= fire
            three = fire + (fire << 5) + (fire >> 5)
            e = e + three + (three << line) + (three >> line) & live * 31
        if not live:
            return True
        e += 6 * (ones ^ live)
    return False


def main(rng: random.Random, size: str) -> None:
    if size == "large":
        # Big random grids often fail to synchronise and are slow to test here. These seeds are known to
        # succeed, and mirroring a grid or raising all its charges alike (a head start) keeps that true.
        base = random.Random(rng.choice((1, 2, 4, 7, 9, 10, 11, 13, 14, 15, 16, 17)))
        low, down, across = rng.randint(0, 3), rng.choice((1, -1)), rng.choice((1, -1))
        rows = ["".join(base.choices("0123456789"[low:low + 7], k=800))[::across] for _ in range(800)][::down]
    else:
        H, W = (10, 10) if size == "judge" else (rng.randint(1, 6), rng.randint(1, 6))
        digits = rng.choice(("0", "9", "56789")) if size == "small" and rng.random() < 0.15 else "0123456789"
        while True:
            rows = ["".join(rng.choices(digits, k=W)) for _ in range(H)]
            if synchronises(rows, 1000):
                break
    print("\n".join(rows))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
