"""Prints an input for ancient-messages: generate.py SEED small|judge|large."""

import random
import sys


def glyph(rng: random.Random, height: int, width: int) -> list[list[str]]:
    """A black block of 3 by 3 panels, of which up to five are holes and some are notches."""
    pixels = [["1"] * width for _ in range(height)]
    tall, wide = (height - 1) // 3, (width - 1) // 3
    panels = rng.sample(range(9), 9)
    holes = rng.randint(0, 5)
    for k, panel in enumerate(panels):
        top, start = panel // 3 * tall + 1, panel % 3 * wide + 1
        if k >= holes:
            if top > 1:
                continue
            top = 0  # a notch, open to the top
        length = rng.randint(1, wide - 1)
        for r in range(top, top + rng.randint(1, tall - 1)):
            pixels[r][start : start + length] = "0" * length
    return pixels


def picture(rng: random.Random, rows: int, digits: int) -> None:
    cols = 4 * digits
    pixels = [["0"] * cols for _ in range(rows)]
    top = rng.randint(0, 1)
    while top + 7 <= rows:
        band = rng.randint(7, min(40, rows - top))
        start = rng.randint(0, 1)
        while start + 7 <= cols:
            width = rng.randint(7, min(40, cols - start))
            for r, line in enumerate(glyph(rng, rng.randint(7, band), width)):
                pixels[top + r][start : start + width] = line
            start += width + rng.randint(1, 4)
        top += band + rng.randint(1, 4)
    print(rows, digits)
    for line in pixels:
        print(f"{int(''.join(line), 2):0{digits}x}")


def main(rng: random.Random, size: str) -> None:
    for _ in range({"small": 3, "judge": 20, "large": 550}[size]):
        if size == "small":
            picture(rng, rng.randint(8, 24), rng.randint(2, 8))
        else:
            picture(rng, 200, 50)
    print(0, 0)


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
