#!/usr/bin/env bash
# Rewrites the inputs listed in problems/*/cases.txt with each problem's generator,
# and every answer under testdata/ with its reference.
# With --check, changes nothing and fails if a file differs.
set -euo pipefail
cd "$(dirname "$0")/.."

case "$*" in
"") check=false ;;
--check) check=true ;;
*) echo "usage: $0 [--check]" >&2 && exit 2 ;;
esac

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
status=0

# produce FILE COMMAND...: FILE is to hold what COMMAND prints.
produce() {
    "${@:2}" >"$work/output" || { echo "cannot make $1" >&2 && exit 2; }
    if cmp -s "$work/output" "$1"; then
        return
    elif $check; then
        echo "out of date: $1" >&2
        status=1
    else
        mkdir -p "$(dirname "$1")"
        cp "$work/output" "$1"
        echo "wrote $1"
    fi
}

for list in problems/*/cases.txt; do
    id=$(basename "$(dirname "$list")")
    for tool in generator reference; do
        rustc --edition 2024 -O "problems/$id/$tool.rs" -o "$work/$tool"
    done
    while read -ra words; do
        produce "testdata/$id/${words[0]}.in" "$work/generator" "${words[@]:1}"
    done < <(awk '{ sub(/#.*/, "") } NF' "$list")
    while IFS= read -r input; do
        produce "${input%.in}.out" "$work/reference" <"$input"
    done < <(find "testdata/$id" -name '*.in' | sort)
done
exit $status
