#!/usr/bin/env python3
"""Print how CPU time and memory grow when a scenario or its input grows tenfold.

Usage: scripts/scaling.py [BINARY], after `cargo build --release`.
"""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RUNS = 3

# From a size to a scenario's text and an input.
Job = Callable[[int], tuple[str, str]]


def built_in(name: str) -> str:
    return (ROOT / "scenarios" / f"{name}.gr").read_text()


def rules(count: int) -> tuple[str, str]:
    declared = "".join(f"rule r{n} {{ a = (a + {n}) % 7 }}\n" for n in range(count))
    used = "".join(f"r{n}\n" for n in range(count))
    return f"{declared}simulate {{ var a = 0; tick {{\n{used}}}; stop at 100 => a }}\n", ""


def searched_grid(cells: int) -> tuple[str, str]:
    side = round(cells**0.5)
    rows = ["Y" + "." * (side - 1), *["." * side] * (side - 2), "." * (side - 1) + "G"]
    return built_in("maze"), f"1\n{side} {side} 5\n" + "\n".join(rows) + "\n"


def walked_grid(cells: int) -> tuple[str, str]:
    side = round(cells**0.5)
    there, back = "E" * (side - 1) + "S", "S" + "W" * (side - 1)
    rows = [back if row % 2 else there for row in range(side)]
    return built_in("robot"), f"{side} {side} 1\n" + "\n".join(rows) + "\n0 0 0\n"


def living_grid(cells: int) -> tuple[str, str]:
    side = round(cells**0.5)
    line = "##..#.#...#" * (side // 11 + 2)
    rows = [line[row * row % 11 :][:side] for row in range(side)]
    return built_in("life"), "100\n" + "\n".join(rows) + "\n"


def cases(count: int) -> tuple[str, str]:
    return built_in("robot"), "2 3 1\nEES\nNWW\n" * count + "0 0 0\n"


def agents(count: int) -> tuple[str, str]:
    scenario = """
    input { line n }
    simulate on blank(n / 100, 200) {
      edges wrap
      tally met = 0
      agents bots at [(i / 100, i % 100 * 2) for i in 0..n - 1] {
        move (pos.row % 3 - 1, 1)
        met += count(at(bots, pos)) - 1
      }
      stop at 20 => met
    }"""
    return scenario, f"{count}\n"


def drained(take: str) -> Job:
    """Goes through a binary tree, with a list of the nodes that are waiting."""
    scenario = f"""
    input {{ line n }}
    var waiting, total = [1], 0
    while count(waiting) > 0 {{
      const item = waiting.{take}()
      total += item
      if 2 * item < n {{ waiting += [2 * item, 2 * item + 1] }}
    }}
    print total"""
    return lambda count: (scenario, f"{count}\n")


def nested_appends(count: int) -> tuple[str, str]:
    scenario = """
    input { line n }
    var rows, groups = [[]] * 10, {}
    for i in 1..n {
      rows[i % 10] += [i]
      groups[i % 7] = groups.get(i % 7, []) + [i]
    }
    print count(rows[0]), count(groups[0])"""
    return scenario, f"{count}\n"


JOBS: list[tuple[str, Job, int]] = [
    ("Rules in one tick", rules, 30),
    ("Cells that `maze` searches", searched_grid, 250_000),
    ("Cells that `robot` walks", walked_grid, 250_000),
    ("Cells of `life`", living_grid, 250_000),
    ("Cases of `robot`", cases, 10_000),
    ("Agents that look for each other", agents, 10_000),
    ("Items through a queue", drained("pop_first"), 500_000),
    ("Items through a stack", drained("pop"), 500_000),
    ("Appends to lists in a list and in a map", nested_appends, 200_000),
]


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(binary: str, scenario: str, text: str) -> str:
    """The least CPU time of a few runs, and the peak of memory that `--stats` reports."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, "s.gr"), Path(folder, "input")]
        paths[0].write_text(scenario)
        paths[1].write_text(text)
        command = [binary, "run", "--stats", *map(str, paths if text else paths[:1])]
        times = []
        for _ in range(RUNS):
            before = children_seconds()
            ran = subprocess.run(command, capture_output=True, text=True, check=True)
            times.append(children_seconds() - before)
    return f"{min(times) * 1000:.0f} ms, {ran.stderr.split('memory')[-1].strip()}"


def main() -> None:
    binary = sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "target" / "release" / "gridrule")
    print("| What grows | From | × 1 | × 10 | × 100 |\n|---|--:|--:|--:|--:|")
    for name, job, size in JOBS:
        figures = " | ".join(measure(binary, *job(size * factor)) for factor in (1, 10, 100))
        print(f"| {name} | {size:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
