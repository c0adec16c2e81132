"""Print one check-the-check input: check_the_check.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    for _ in range({"small": 6, "judge": 500, "large": 450000}[size]):
        g = ["."] * 64
        men = ["k", "K"] + rng.choices("pppnbrqPPPNBRQ", k=rng.randint(0, 12))
        for p, man in zip(rng.sample(range(64), len(men)), men):
            g[p] = man
        s = "".join(g)
        print("\n".join(s[i:i + 8] for i in range(0, 64, 8)) + "\n")


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
