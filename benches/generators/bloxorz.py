"""Print one bloxorz input: bloxorz.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    cases, low, high = {"small": (rng.randint(1, 4), 1, 7), "judge": (4, 300, 498), "large": (2, 2200, 2498)}[size]
    for _ in range(cases):
        h = rng.randint(low, high)  # the part inside the border
        w = rng.randint(max(low, 2 if h == 1 else 1), high)
        holes = {"small": rng.choice((0, 10, 30)), "judge": rng.choice((10, 30, 55)), "large": 25}[size]
        table = (b"#" * holes + b"E" * rng.choice((10, 25, 40))).ljust(256, b".")
        g = bytearray(rng.randbytes(h * w).translate(table))
        start, end = rng.sample(range(h * w), 2)
        if size != "small":  # opposite corners, each in a clearing
            start, end = 0, h * w - 1
            for y in range(10):
                g[y * w:y * w + 10] = g[(h - y) * w - 10:(h - y) * w] = b"." * 10
        other = rng.choice((start, start + ((start + 1) % w > 0), start + w))
        if other < h * w:
            g[other] = ord("X")
        g[start], g[end] = b"XO"
        print(h + 2, w + 2)
        print("#" * (w + 2))
        for y in range(h):
            print(f"#{g[y * w:(y + 1) * w].decode()}#")
        print("#" * (w + 2))
    print(0, 0)


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
