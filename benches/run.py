#!/usr/bin/env python3
"""Time gridrule beside plain C++ and the `pathfinding` crate, and print Markdown tables.

Each set of sets.toml gets one table. Needs cargo and g++. Inputs and programs are kept in
target/bench.
"""

import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import chart

BENCHES = Path(__file__).resolve().parent
ROOT = BENCHES.parent
WORK = ROOT / "target" / "bench"
SETS = tomllib.loads((BENCHES / "sets.toml").read_text(encoding="utf-8"))
WITH_PATHFINDING = {"crucible", "dungeon", "keys", "knight", "maze"}
# These print one real a line, whose last digits depend on the order of the additions.
WITH_TOLERANCE = {"octile"}


@dataclass
class Timing:
    output: str
    seconds: float
    megabytes: float


def measure(command: list[str], stdin: Path, stdout: Path) -> tuple[float, float]:
    """The command's CPU seconds and peak megabytes."""
    with stdin.open("rb") as source, stdout.open("wb") as out:
        child = subprocess.Popen(command, stdin=source, stdout=out, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        sys.exit(f"{' '.join(command)} < {stdin} ended with {child.returncode}")
    unit = 1 << 20 if sys.platform == "darwin" else 1 << 10
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit


def timed(command: list[str], stdin: Path) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        stdout = Path(folder) / "output"
        seconds, megabytes = measure(command, stdin, stdout)
        return Timing(stdout.read_bytes().decode(), seconds, megabytes)


def agree(name: str, ours: Path, theirs: Path) -> bool:
    """Whether two outputs have the same lines, apart from empty lines at the end.

    They are read a line at a time, because Linux counts this process's peak memory towards that of
    every later child, and some outputs are tens of megabytes.
    """

    def same(a: bytes, b: bytes) -> bool:
        if name not in WITH_TOLERANCE or a == b:
            return a == b
        try:
            return math.isclose(float(a), float(b), rel_tol=0, abs_tol=2e-6)
        except ValueError:
            return False

    with ours.open("rb") as left, theirs.open("rb") as right:
        pairs = zip_longest(left, right, fillvalue=b"")
        return all(same(a.rstrip(b"\n"), b.rstrip(b"\n")) for a, b in pairs)


def reference(name: str) -> list[str]:
    source, binary = BENCHES / "references" / f"{name}.cpp", WORK / name
    if not binary.exists() or binary.stat().st_mtime < source.stat().st_mtime:
        subprocess.run(["g++", "-O2", "-std=c++17", "-o", binary, source], check=True)
    return [str(binary)]


def large_input(name: str, seed: int) -> Path:
    path = WORK / f"{name}-{seed}.in"
    if not path.exists():
        script = BENCHES / "generators" / f"{name.replace('-', '_')}.py"
        with path.with_suffix(".part").open("wb") as out:
            subprocess.run([sys.executable, script, str(seed), "large"], check=True, stdout=out)
        path.with_suffix(".part").rename(path)
    return path


def build(manifest: Path, target: Path, *flags: str) -> Path:
    where = ["--manifest-path", str(manifest), "--target-dir", str(target)]
    subprocess.run(["cargo", "build", "--release", "--locked", *where, *flags], check=True)
    return target / "release"


def common_arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("names", nargs="*", help="puzzles (default: all)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=3, help="timed rounds for each puzzle")
    parser.add_argument("--gridrule", type=Path, help="a binary to time, instead of building one")
    return parser


def prepare(args: argparse.Namespace) -> Path:
    """Make the working folder, and return the binary to time."""
    WORK.mkdir(parents=True, exist_ok=True)
    return args.gridrule or build(ROOT / "Cargo.toml", ROOT / "target") / "gridrule"


def pathfinding(name: str) -> list[str]:
    folder = build(BENCHES / "pathfinding" / "Cargo.toml", WORK / "crate", "--examples", "--quiet")
    return [str(folder / "examples" / "searches"), name]


def time_round(name: str, commands: list[list[str]], stdin: Path) -> list[tuple[float, float]]:
    """Measure each command once, and check that all give the first one's answer."""
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder) / str(index) for index in range(len(commands))]
        costs = [measure(command, stdin, output) for command, output in zip(commands, outputs)]
        if not all(agree(name, output, outputs[0]) for output in outputs[1:]):
            sys.exit(f"{name}: the answers differ")
    return costs


def print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def time_set(
    title: str, names: list[str], gridrule: Path, args: argparse.Namespace
) -> dict[str, float]:
    """Print a set's table, and return each puzzle's ratio to the C++."""
    has_crate = not WITH_PATHFINDING.isdisjoint(names)
    columns = ["gridrule", "C++ seconds", "gridrule MB", "C++ MB"]
    if has_crate:
        columns.insert(1, "`pathfinding`")
    print(f"## {title}\n")
    print_row(["Puzzle", *columns])
    print("|---|" + "--:|" * len(columns))
    ratios = {}
    for name in names:
        scenario = ROOT / SETS[title]["folder"] / f"{name}.gr"
        commands = [reference(name), [str(gridrule), "run", str(scenario)]]
        if name in WITH_PATHFINDING:
            commands.append(pathfinding(name))
        stdin = large_input(name, args.seed)
        rounds = [time_round(name, commands, stdin) for _ in range(args.runs)]
        ratios[name], *crate = [
            statistics.median(costs[column][0] / costs[0][0] for costs in rounds)
            for column in range(1, len(commands))
        ]
        (cpp_seconds, cpp_megabytes), (_, megabytes), *_ = rounds[-1]
        cells = [name, f"{ratios[name]:.2f}"]
        if has_crate:
            cells.append(f"{crate[0]:.1f}" if crate else "")
        print_row([*cells, f"{cpp_seconds:.2f}", f"{megabytes:.0f}", f"{cpp_megabytes:.0f}"])
    mean = statistics.geometric_mean(ratios.values())
    print(f"\nGeometric mean {mean:.2f}, worst {max(ratios.values()):.2f}.\n", flush=True)
    return ratios


def main() -> None:
    parser = common_arguments(__doc__)
    parser.add_argument("--set", choices=SETS, help="one set of puzzles (default: all)")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="also draw the ratios, as SVG")
    args = parser.parse_args()

    sets = {title: SETS[title]["puzzles"] for title in ([args.set] if args.set else SETS)}
    for name in args.names:
        if not any(name in puzzles for puzzles in sets.values()):
            parser.error(f"no puzzle `{name}` in {args.set or 'any set'}")
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    if args.chart and not args.chart.parent.is_dir():
        parser.error(f"no folder {args.chart.parent} for the chart")

    gridrule = prepare(args)
    ratios = {}
    for title, puzzles in sets.items():
        if names := [name for name in args.names or puzzles if name in puzzles]:
            ratios[title] = time_set(title, names, gridrule, args)
    if args.chart:
        args.chart.write_text(chart.draw(ratios), encoding="utf-8")


if __name__ == "__main__":
    main()
