#!/usr/bin/env python3
"""Time the playground's engine in Chromium beside the command line, and print a Markdown table.

Run web/build first. It uses the `tuned` set and the inputs of run.py.
"""

import json
import statistics
import subprocess
import sys

from run import ROOT, SETS, common_arguments, large_input, prepare, timed


def main() -> None:
    args = common_arguments(__doc__).parse_args()
    gridrule = prepare(args)
    print("| Puzzle | Browser | With all its threads | Native seconds |")
    print("|---|--:|--:|--:|")
    rows = []
    for name in args.names or SETS["tuned"]["puzzles"]:
        scenario, stdin = ROOT / f"scenarios/{name}.gr", large_input(name, args.seed)
        rounds = []
        for _ in range(args.runs):
            native = timed([str(gridrule), "run", str(scenario)], stdin)
            command = ["node", str(ROOT / "web/benches/time.js"), str(scenario), str(stdin)]
            browser = json.loads(subprocess.check_output(command))
            if browser["output"] != native.output:
                sys.exit(f"{name}: the answers differ")
            ratios = [browser[key] / native.seconds for key in ("elapsed", "cpu")]
            rounds.append([*ratios, native.seconds])
        rows.append([statistics.median(column) for column in zip(*rounds, strict=True)])
        print(f"| {name} | {' | '.join(f'{cell:.2f}' for cell in rows[-1])} |", flush=True)
    elapsed, cpu, _ = map(statistics.geometric_mean, zip(*rows, strict=True))
    print(f"\nGeometric mean {elapsed:.2f}, and {cpu:.2f} with all its threads.")


if __name__ == "__main__":
    main()
