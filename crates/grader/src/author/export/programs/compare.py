"""An output validator that compares the output with the answer.

Usage: INPUT ANSWER FEEDBACK_DIR MODE [ignore_case] [tolerance=ERROR] < OUTPUT. The modes are:

tokens     any whitespace may separate the tokens
lines      each line has the answer's tokens, and blank lines at the end do not count
exact      the whitespace is the answer's too, except that CRLF counts as LF
unordered  the lines may come in any order, and blank lines do not count
"""

from __future__ import annotations

import io
import math
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

TOKEN = re.compile(rb"\S+")
NUMBER = re.compile(rb"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?")


def tokens(text: bytes) -> Iterator[bytes]:
    return (found[0] for found in TOKEN.finditer(text))


def lowered(token: bytes) -> bytes:
    try:
        return token.decode().lower().encode()
    except UnicodeDecodeError:
        return token.lower()


def is_near(expected: bytes, got: bytes, tolerance: float) -> bool:
    if not (NUMBER.fullmatch(expected) and NUMBER.fullmatch(got)):
        return False
    wanted, value = float(expected), float(got)
    if math.isinf(wanted) or math.isinf(value):
        return False
    # Two decimals that are exactly one tolerance apart can be slightly further as doubles.
    rounding = sys.float_info.epsilon * max(abs(wanted), abs(value))
    return abs(wanted - value) - rounding <= tolerance * max(abs(wanted), 1.0)


def sorted_out(text: bytes, ignore_case: bool) -> Counter[bytes]:
    """How often each line occurs."""
    lines = (line.split() for line in io.BytesIO(text))
    return Counter(
        b" ".join(map(lowered, line) if ignore_case else line) for line in lines if line
    )


def skeleton(text: bytes) -> bytes:
    return TOKEN.sub(b"x", text.replace(b"\r\n", b"\n"))


def fault(answer: bytes, output: bytes, mode: str, options: list[str]) -> str | None:
    if answer == output:
        return None
    ignore_case = "ignore_case" in options
    if mode == "unordered":
        is_same = sorted_out(answer, ignore_case) == sorted_out(output, ignore_case)
        return (
            None if is_same else "the lines are not those of the answer, in any order"
        )
    tolerances = [float(word.partition("=")[2]) for word in options if "=" in word]
    pairs = zip_longest(tokens(answer), tokens(output), fillvalue=b"")
    for count, (expected, got) in enumerate(pairs, 1):
        if not (
            expected == got
            or (ignore_case and lowered(expected) == lowered(got))
            or any(is_near(expected, got, tolerance) for tolerance in tolerances)
        ):
            return f"token {count}: expected {expected[:60]!r}, got {got[:60]!r}"
    if mode == "lines":
        lines = zip_longest(io.BytesIO(answer), io.BytesIO(output), fillvalue=b"")
        if any(len(expected.split()) != len(got.split()) for expected, got in lines):
            return "the tokens are right, but they are on other lines"
    if mode == "exact" and skeleton(answer) != skeleton(output):
        return "the tokens are right, but the whitespace differs"
    return None


def main() -> int:
    _, answer, feedback, mode, *options = sys.argv[1:]
    with open(answer, "rb") as file:
        message = fault(file.read(), sys.stdin.buffer.read(), mode, options)
    if message is None:
        return 42
    with open(
        os.path.join(feedback, "judgemessage.txt"), "w", encoding="utf-8"
    ) as note:
        print(message, file=note)
    return 43


if __name__ == "__main__":
    sys.exit(main())
