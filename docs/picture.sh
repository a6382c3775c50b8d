#!/bin/sh
# Draws docs/picture.svg: the grader's real output for a solution with a flaw.
set -eu
cd "$(dirname "$0")/.."
top=$PWD
cargo build --quiet --release -p grader
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir -p "$work/tests/small" "$work/tests/large"
cd "$work"
echo 'print(*sorted(input().split()))' > sort.py
sorted() { echo "$2" > "tests/$1.in"; tr ' ' '\n' < "tests/$1.in" | sort -n | paste -sd ' ' > "tests/$1.out"; }
sorted small/digits '3 1 2'
sorted small/mixed '7 12 3 5'
sorted large/falling "$(seq -s ' ' 999999 -1 900000)"
sorted large/rising "$(seq -s ' ' 100000 199999)"

{
    echo '$ grader test sort.py --data tests'
    PATH=${CARGO_TARGET_DIR:-$top/target}/release:$PATH GRADER_CACHE=.cache \
        env -u CARGO_PKG_NAME grader test sort.py --data tests --color always || test $? = 1
} > shown

awk -v rows="$(wc -l < shown)" '
BEGIN {
    split("ff7b72 56d364 e3b341 79c0ff d2a8ff 76e3ea", palette)
    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"680\" height=\"%d\"", rows * 19 + 24
    print " font-family=\"ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace\" font-size=\"14\" fill=\"#e6edf3\">"
    print "<rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"#0d1117\"/>"
}
{
    gsub(/&/, "\\&amp;"); gsub(/</, "\\&lt;")
    parts = split($0, part, "\033\\[")
    line = part[1]
    for (i = 2; i <= parts; i++) {
        end = index(part[i], "m")
        style = ""
        for (n = split(substr(part[i], 1, end - 1), code, ";"); n > 0; n--) {
            if (code[n] == 1) style = style " font-weight=\"bold\""
            if (code[n] == 2) style = style " opacity=\".6\""
            if (code[n] > 30) style = style " fill=\"#" palette[code[n] - 30] "\""
        }
        text = substr(part[i], end + 1)
        line = line (style == "" ? text : "<tspan" style ">" text "</tspan>")
    }
    printf "<text x=\"16\" y=\"%d\" xml:space=\"preserve\">%s</text>\n", NR * 19 + 8, line
}
END { print "</svg>" }' shown > "$top/docs/picture.svg"
