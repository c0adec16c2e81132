#!/usr/bin/env bash
# Runs generated code under valgrind: every built-in's samples, then random scenarios for SECONDS.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:?usage: scripts/memcheck.sh SECONDS}

memcheck="valgrind --quiet --error-exitcode=9 --smc-check=all-non-file"
runner="target.'cfg(all())'.runner='$memcheck'"
GRIDRULE_TRIAL_MS=0 cargo --config "$runner" run --quiet -- test scenarios/*.gr
AGREEMENT_SECONDS=$seconds cargo --config "$runner" test --lib agree -- --nocapture
