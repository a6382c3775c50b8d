"""An output validator that compares as Jutge.org does. Its settings are in grader_jutge.json.

Usage: INPUT ANSWER FEEDBACK_DIR < OUTPUT.
"""

from __future__ import annotations

import json
import os
import re
import sys
from typing import Any

# An output is loose if only its whitespace or its letter case is wrong.
EXACT, LOOSE, WRONG = "exact", "loose", "wrong"


def decode(data: bytes) -> str:
    return data.decode("latin-1").replace("\r\n", "\n").replace("\r", "\n")


def loose_form(text: str) -> str:
    return " ".join(text.split()).upper()


def compare_pieces(expected: list[str], got: list[str]) -> str:
    if sorted(expected) == sorted(got):
        return EXACT
    return (
        LOOSE
        if sorted(map(loose_form, expected)) == sorted(map(loose_form, got))
        else WRONG
    )


def compare_nested(
    answer: str, output: str, outer: str, inner: str, start: str, end: str
) -> str:
    expected, printed = answer.strip(), output.strip()
    if not expected or not printed:
        return LOOSE if expected == printed else WRONG
    tidy = "\n".join(line.strip() for line in printed.split("\n"))
    tidy = re.sub("\n\n+", "\n\n" if outer == "\n\n" else "\n", tidy)
    has_same_ends = answer.partition(expected)[::2] == output.partition(printed)[::2]
    if_right = EXACT if has_same_ends and tidy == printed else LOOSE
    wanted, got = expected.split(outer), tidy.split(outer)
    if sorted(wanted) == sorted(got):
        return if_right
    if not all(
        piece.startswith(start) and piece[len(start) :].endswith(end) for piece in got
    ):
        return WRONG

    def items(piece: str) -> list[str]:
        return sorted(
            map(loose_form, piece[len(start) : len(piece) - len(end)].split(inner))
        )

    return if_right if sorted(map(items, wanted)) == sorted(map(items, got)) else WRONG


def compare_numbers(answer: str, output: str, absolute: float, relative: float) -> str:
    expected, got = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (answer, output))
    if len(expected) != len(got) or "_" in output:
        return WRONG
    for index, wanted in enumerate(map(float, expected)):
        try:
            value = float(got[index])
        except ValueError:
            return WRONG
        if not (
            value == wanted or abs(wanted - value) <= absolute + relative * abs(wanted)
        ):
            return WRONG
    return EXACT


def compare(answer: str, output: str, shape: str, parameters: list[Any]) -> str:
    if answer == output:
        return EXACT
    if shape == "numbers":
        return compare_numbers(answer, output, *parameters)
    if re.search(r"[^ -~\n\t]", output):
        return WRONG
    if shape == "pieces":
        return compare_pieces(answer.split(parameters[0]), output.split(parameters[0]))
    if shape == "nested":
        return compare_nested(answer, output, *parameters)
    return compare_pieces([answer], [output])


def main() -> int:
    here = os.path.dirname(os.path.abspath(__file__))
    with open(os.path.join(here, "grader_jutge.json"), encoding="utf-8") as file:
        settings = json.load(file)
    with open(sys.argv[2], "rb") as data:
        answer, output = decode(data.read()), decode(sys.stdin.buffer.read())
    match = compare(answer, output, settings["shape"], settings["parameters"])
    return (
        42 if match == EXACT or (match == LOOSE and settings["accepts_loose"]) else 43
    )


if __name__ == "__main__":
    sys.exit(main())
