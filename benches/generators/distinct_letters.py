"""Print one distinct-letters input: distinct_letters.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    R, C = (rng.randint(1, 6), rng.randint(1, 6)) if size == "small" else (20, 20)
    letters = rng.sample(
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghij", {"small": rng.randint(3, 14), "judge": 26, "large": 29}[size]
    )
    print(R, C)
    for r in range(R):
        # The large board keeps equal letters far apart, so that paths are long.
        print(
            "".join(
                letters[(5 * r + c) % len(letters)] if size == "large" else rng.choice(letters)
                for c in range(C)
            )
        )


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
