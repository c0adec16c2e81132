#!/usr/bin/env python3
"""Time gridrule beside plain C++ and the `pathfinding` crate, and print a Markdown table.

Needs cargo and g++. Inputs and programs are kept in target/bench.
"""

import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

BENCHES = Path(__file__).resolve().parent
ROOT = BENCHES.parent
WORK = ROOT / "target" / "bench"
WITH_PATHFINDING = {"crucible", "dungeon", "keys", "knight", "maze"}


@dataclass
class Timing:
    output: str
    seconds: float
    megabytes: float


def timed(command: list[str], stdin: Path) -> Timing:
    with stdin.open("rb") as source, tempfile.TemporaryFile() as out:
        child = subprocess.Popen(command, stdin=source, stdout=out, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            sys.exit(f"{' '.join(command)} < {stdin} ended with {child.returncode}")
        out.seek(0)
        unit = 1 << 20 if sys.platform == "darwin" else 1 << 10
        return Timing(out.read().decode(), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)


def agree(ours: str, theirs: str) -> bool:
    """The same words, apart from the last printed digit of a real."""

    def same(a: str, b: str) -> bool:
        are_reals = all(word.count(".") == 1 and word.replace(".", "").isdigit() for word in (a, b))
        return a == b or (are_reals and math.isclose(float(a), float(b), abs_tol=2e-6))

    a, b = ours.split(), theirs.split()
    return len(a) == len(b) and all(map(same, a, b))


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


def prepare(description: str) -> tuple[argparse.Namespace, Path]:
    """The arguments, and the binary to time."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("names", nargs="*", help="puzzles (default: all)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=3, help="timed rounds for each puzzle")
    parser.add_argument("--gridrule", type=Path, help="a binary to time, instead of building one")
    args = parser.parse_args()

    WORK.mkdir(parents=True, exist_ok=True)
    return args, args.gridrule or build(ROOT / "Cargo.toml", ROOT / "target") / "gridrule"


def main() -> None:
    args, gridrule = prepare(__doc__)
    rivals = build(BENCHES / "pathfinding" / "Cargo.toml", WORK / "crate", "--examples")
    rival = rivals / "examples" / "searches"
    print("| Puzzle | gridrule | `pathfinding` | C++ seconds | gridrule MB | C++ MB |")
    print("|---|--:|--:|--:|--:|--:|")
    ratios = []
    for name in args.names or sorted(path.stem for path in BENCHES.glob("references/*.cpp")):
        commands = [reference(name), [str(gridrule), "run", str(ROOT / f"scenarios/{name}.gr")]]
        if name in WITH_PATHFINDING:
            commands.append([str(rival), name])
        stdin = large_input(name, args.seed)
        rounds = [[timed(command, stdin) for command in commands] for _ in range(args.runs)]
        if not all(agree(other.output, cpp.output) for cpp, *others in rounds for other in others):
            sys.exit(f"{name}: the answers differ")
        ours, *crate = [
            statistics.median(timings[column].seconds / timings[0].seconds for timings in rounds)
            for column in range(1, len(commands))
        ]
        ratios.append(ours)
        cpp, mine = rounds[-1][:2]
        cells = [name, f"{ours:.2f}", f"{crate[0]:.1f}" if crate else "", f"{cpp.seconds:.2f}"]
        cells += [f"{mine.megabytes:.0f}", f"{cpp.megabytes:.0f}"]
        print(f"| {' | '.join(cells)} |", flush=True)
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.2f}, worst {max(ratios):.2f}.")


if __name__ == "__main__":
    main()
