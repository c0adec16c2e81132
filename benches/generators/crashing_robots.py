"""Print one crashing-robots input: crashing_robots.py SEED small|judge|large."""
import random
import sys


def main(rng: random.Random, size: str) -> None:
    cases = {"small": 6, "judge": 50, "large": 8000}[size]
    steps = [(0, 1), (1, 0), (0, -1), (-1, 0)]
    print(cases)
    for _ in range(cases):
        w, h = (rng.randint(2, 6), rng.randint(2, 6)) if size == "small" else (100, 100)
        n, m = (rng.randint(1, 4), rng.randint(1, 12)) if size == "small" else (rng.randint(20, 100), 100)
        places = [(i % w + 1, i // w + 1) for i in rng.sample(range(w * h), n)]
        ways = rng.choices(range(4), k=n)
        out = [f"{w} {h}", f"{n} {m}"]
        out += [f"{x} {y} {'NESW'[d]}" for (x, y), d in zip(places, ways, strict=True)]
        taken = set(places)
        # The orders before this one cause no crash.
        reckless = rng.randint(m * 3 // 4, m)
        for order in range(m):
            i, action, times = rng.randrange(n), rng.choice("LRFF"), rng.randint(1, w)
            if action == "F" and order < reckless:
                (x, y), (dx, dy) = places[i], steps[ways[i]]
                taken.remove((x, y))
                safe = 0
                while safe < times and 0 < x + dx <= w and 0 < y + dy <= h and (x + dx, y + dy) not in taken:
                    x, y, safe = x + dx, y + dy, safe + 1
                places[i] = (x, y)
                taken.add((x, y))
                action, times = ("F", safe) if safe else ("L", times)
            if action != "F":
                ways[i] = (ways[i] + (times if action == "R" else -times)) % 4
            out.append(f"{i + 1} {action} {times}")
        print("\n".join(out))


if __name__ == "__main__":
    main(random.Random(int(sys.argv[1])), sys.argv[2])
