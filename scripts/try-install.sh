#!/usr/bin/env bash
# Installs the last commit in each of three ways, deletes the sources, and runs the binary.
#
# Usage: scripts/try-install.sh [--debug]
#
# All builds share one target folder: CARGO_TARGET_DIR if that is set, or else the checkout's.
set -euo pipefail

if [[ $# -gt 1 || ${1:---debug} != --debug ]]; then
  echo "usage: $0 [--debug]" >&2
  exit 2
fi
flags=(--locked "$@")
# With a setting of their own, these builds are never mistaken for the checkout's.
for profile in dev release; do
  flags+=(--config "profile.$profile.package.gridrule.strip=true")
done

project=$(cd "$(dirname "$0")/.." && pwd)
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$project/target}
scratch=$(mktemp -d)
sources=$scratch/sources
clone=gridrule-trial-$$
trap 'delete_sources; rm -rf "$scratch"' EXIT
expected='10 step(s) to exit
3 step(s) before a loop of 8 step(s)'

check_out() {
  git clone --quiet "$project" "$sources/checkout"
}

# Cargo keeps its own copies of a Git source, under the last part of its URL.
delete_sources() {
  rm -rf "$sources" "${CARGO_HOME:-$HOME/.cargo}"/git/{db,checkouts}/"$clone"-*
}

# The arguments after the way's name tell `cargo install` where the sources are.
try() {
  local way=$1
  shift
  cargo install "$@" "${flags[@]}" --root "$scratch/$way"
  delete_sources
  local output
  output=$(cd "$scratch/$way" && bin/gridrule run robot </dev/null)
  if [[ $output != "$expected" ]]; then
    echo "$way: the installed binary printed: $output" >&2
    exit 1
  fi
  echo "$way: ok"
}

check_out
try path --path "$sources/checkout"

check_out
mv "$sources/checkout" "$sources/$clone"
try git --git "file://$sources/$clone"

check_out
cargo package --locked --no-verify --manifest-path "$sources/checkout/Cargo.toml" \
  --target-dir "$sources/target"
# With -m the files are new, so Cargo does not reuse the first way's build.
tar -xmzf "$sources"/target/package/gridrule-*.crate -C "$sources"
rm -rf "$sources/checkout"
try crate --path "$sources"/gridrule-*/
