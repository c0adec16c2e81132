#!/usr/bin/env bash
# Builds this machine's release archive in target/dist: the program, shell completions, the manual
# page, the manual and the licences. On Windows, run it in Git Bash. `--debug` builds much sooner.
set -euo pipefail
cd "$(dirname "$0")/.."

profile=release folder=release
if [ "${1:-}" = --debug ]; then
  profile=dev folder=debug
fi
cargo build --locked --profile "$profile"

target=${CARGO_TARGET_DIR:-target}
host=$(rustc -vV | sed -n 's/^host: //p')
program=$target/$folder/gridrule
[[ $host != *windows* ]] || program+=.exe
name=$("$program" --version | tr ' ' -)-$host

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/$name/completions" "$target/dist"
cp -R "$program" README.md CHANGELOG.md LICENSE-* docs "$work/$name"
"$program" man >"$work/$name/gridrule.1"
for shell in bash:gridrule.bash zsh:_gridrule fish:gridrule.fish powershell:gridrule.ps1 elvish:gridrule.elv; do
  "$program" completions "${shell%:*}" >"$work/$name/completions/${shell#*:}"
done
tar -czf "$target/dist/$name.tar.gz" -C "$work" "$name"
echo "$target/dist/$name.tar.gz"
