"""An input validator for the format that grader_format.json describes.

An input is lists within lists, whose rows hold fields. List 0 has one row, the whole input. A row
is the pair of its list and its number in that list. Every value is stored as an integer: a real
without its point, a word as its position among the allowed words, and a letter as its code.
"""

from __future__ import annotations

import json
import operator
import os
import re
import sys
from bisect import bisect_left
from collections import Counter, defaultdict
from typing import Any

TOKEN = re.compile(r"[^ \t\n\f\r]+")
NUMBER = re.compile(r"(-?(?:0|[1-9][0-9]{0,18}))(?:\.([0-9]+))?")
LEAST, GREATEST = -(2**63), 2**63 - 1
OPERATORS: dict[str, Any] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda left, right: (left - left % abs(right)) // right,
    "%": lambda left, right: left % abs(right),
    "min": min,
    "max": max,
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


class Invalid(Exception):
    """The input breaks the format."""


class NoValues(Invalid):
    """There are no values to take the least or the greatest of."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise Invalid(message)


class Data:
    """The values of one input, stored by column."""

    def __init__(self, description: Any) -> None:
        self.lists, self.fields = description["lists"], description["fields"]
        self.parents: list[list[int]] = [[0]] + [[] for _ in self.lists[1:]]
        self.columns: list[list[int]] = [[] for _ in self.fields]

    def holder(self, row: Any, outer: int) -> int:
        """The number of the row of `outer` that holds `row`, or is `row`."""
        inner, number = row
        while inner != outer:
            inner, number = self.lists[inner]["parent"], self.parents[inner][number]
        return int(number)

    def numbers(self, row: Any, inner: int) -> range:
        """The numbers of the rows of `inner` that are inside `row`, at any depth."""
        if inner == row[0]:
            return range(row[1], row[1] + 1)
        if inner == 0:
            return range(0)
        outer, parents = (
            self.numbers(row, self.lists[inner]["parent"]),
            self.parents[inner],
        )
        return range(
            bisect_left(parents, outer.start), bisect_left(parents, outer.stop)
        )

    def rows(self, row: Any, inner: int) -> list[Any]:
        return [(inner, number) for number in self.numbers(row, inner)]

    def values(self, row: Any, field: int) -> list[int]:
        numbers = self.numbers(row, self.fields[field]["list"])
        return self.columns[field][numbers.start : numbers.stop]

    def with_totals(self, expression: Any, row: Any) -> Any:
        if isinstance(expression, int) or expression[0] in ("field", "index", "length"):
            return expression
        if expression[0] == "total":
            return self.at(expression, row)
        return [expression[0]] + [
            self.with_totals(side, row) for side in expression[1:]
        ]

    def at(self, expression: Any, row: Any) -> int:
        if isinstance(expression, int):
            return expression
        kind, first = expression[:2]
        if kind == "field":
            column: list[int] = self.columns[first]
            return column[self.holder(row, self.fields[first]["list"])]
        if kind == "index":
            number, parents = self.holder(row, first), self.parents[first]
            return number - bisect_left(parents, parents[number]) + 1
        if kind == "length":
            word = self.fields[first]["token_list"]
            return len(self.values((word, self.holder(row, word)), first))
        if kind == "total":
            return self.total(self.values(row, first), expression[2])
        left, right = self.at(first, row), self.at(expression[2], row)
        require(right or kind not in "/%", "a division by zero")
        value: int = OPERATORS[kind](left, right)
        require(LEAST <= value <= GREATEST, "a bound or a count overflows")
        return value

    @staticmethod
    def total(values: list[int], total: Any) -> int:
        if isinstance(total, int):
            return values.count(total)
        if total == "sum":
            return max(LEAST, min(sum(values), GREATEST))
        if total == "letters":
            return len(values)
        if not values:
            raise NoValues
        return min(values) if total == "min" else max(values)


class Reader:
    """Reads an input by the format's structure, and checks its counts and ranges."""

    def __init__(self, data: Data, text: str) -> None:
        self.data = data
        stripped = text.rstrip(" \t\n\f\r")
        self.lines = stripped.split("\n") if stripped else []
        # What is left of the current line, last token first.
        self.tokens: list[str] = []
        self.line = self.steps = 0
        self.empty_rows_left = len(text) + 1000
        self.next_line()

    def is_at_end(self) -> bool:
        return self.line > len(self.lines)

    def next_line(self) -> None:
        if not self.is_at_end():
            self.line += 1
            self.steps += 1
        self.tokens = (
            [] if self.is_at_end() else TOKEN.findall(self.lines[self.line - 1])[::-1]
        )

    def token(self, name: str) -> str:
        if not self.tokens:
            raise Invalid(f"expected {name}, but the line ends")
        self.steps += 1
        return self.tokens.pop()

    def add_row(self, inner: int, parent: Any) -> Any:
        self.data.parents[inner].append(parent[1])
        return inner, len(self.data.parents[inner]) - 1

    def row(self, row: Any) -> None:
        for kind, value in self.data.lists[row[0]]["items"]:
            if kind == "field":
                self.field(value, row)
            elif kind == "list":
                self.repeat(value, row)
            elif kind == "choice":
                require(
                    self.tokens and self.tokens[-1] in value,
                    "expected another first word",
                )
                self.row(self.add_row(value[self.tokens[-1]], row))
            else:
                require(not self.tokens, "expected the end of the line")
                self.next_line()

    def field(self, index: int, row: Any) -> None:
        field = self.data.fields[index]
        name, column = field["name"] or "a fixed word", self.data.columns[index]
        token = self.token(name)
        if "words" in field:
            require(token in field["words"], f"{name} may not be {token[:30]}")
            column.append(field["words"].index(token))
            return
        found, decimals = NUMBER.fullmatch(token), field["decimals"]
        if not found or token == "-0" or len(found[2] or "") > decimals:
            raise Invalid(
                f"{name} is not a plain number with at most {decimals} decimals"
            )
        column.append(int(found[1] + (found[2] or "").ljust(decimals, "0")))
        low, high = field["bounds"]
        if not self.data.at(low, row) <= column[-1] <= self.data.at(high, row):
            raise Invalid(f"{name} is {token}, which is out of its range")

    def repeat(self, index: int, parent: Any) -> None:
        inner, done = self.data.lists[index], 0
        low, high = (self.data.at(bound, parent) for bound in inner["bounds"])
        if inner["layout"] == "letters":
            is_empty = low == 0 if inner["is_counted"] else low <= 0 and not self.tokens
            done = 0 if is_empty else self.letters(index, parent)
        else:
            while done < low if inner["is_counted"] else not self.is_over(inner):
                steps = self.steps
                self.row(self.add_row(index, parent))
                self.empty_rows_left -= self.steps == steps
                require(self.empty_rows_left >= 0, "a count is larger than the input")
                done += 1
        if not low <= done <= high:
            raise Invalid(f"there are {done} items, and not {low} to {high}")

    def is_over(self, inner: Any) -> bool:
        if inner["layout"] == "words":
            return not self.tokens
        return self.is_at_end() or self.tokens[::-1] == inner["terminator"]

    def letters(self, index: int, parent: Any) -> int:
        field = self.data.lists[index]["items"][0][1]
        name = self.data.fields[field]["name"]
        word = self.token(name)
        require(
            set(word) <= set(self.data.fields[field]["letters"]),
            f"{name} has a wrong letter",
        )
        self.data.parents[index].extend([parent[1]] * len(word))
        self.data.columns[field].extend(map(ord, word))
        return len(word)


def is_connected(size: int, edges: list[Any]) -> bool:
    if size <= 1 or size > len(edges) + 1:
        return size <= 1
    neighbours = defaultdict(list)
    for start, end in edges:
        neighbours[start].append(end)
        neighbours[end].append(start)
    reached, pending = {0}, [0]
    while pending:
        new = set(neighbours[pending.pop()]) - reached
        reached |= new
        pending.extend(new)
    return len(reached) == size


def is_acyclic(edges: list[Any]) -> bool:
    leaving, entering = defaultdict(list), Counter(end for _, end in edges)
    for start, end in edges:
        leaving[start].append(end)
    sources = [vertex for vertex in leaving if not entering[vertex]]
    while sources:
        for end in leaving.pop(sources.pop(), []):
            entering[end] -= 1
            if not entering[end]:
                sources.append(end)
    return not leaving


def has_shape(data: Data, rule: Any, scope: Any) -> bool:
    low, high = (data.at(bound, scope) for bound in rule["vertices"])
    rows, size, shape = data.rows(scope, rule["rows"]), high - low + 1, rule["shape"]
    edges = [tuple(data.at(end, row) - low for end in rule["ends"]) for row in rows]
    if size < 0 or not all(0 <= end < size for edge in edges for end in edge):
        return False
    if shape == "connected":
        return is_connected(size, edges)
    if shape == "acyclic":
        return is_acyclic(edges)
    if shape == "simple":
        return len({frozenset(edge) for edge in edges if edge[0] != edge[1]}) == len(
            edges
        )
    is_mutual = Counter(edges) == Counter(edge[::-1] for edge in edges)
    if shape == "mutual":
        return is_mutual
    is_counted = len(edges) == size - 1 or (is_mutual and len(edges) == 2 * (size - 1))
    return size > 0 and is_counted and is_connected(size, edges)


def keys(data: Data, scope: Any, fields: list[int]) -> list[Any]:
    """The tokens of `fields`, for each row inside `scope`."""

    def token(row: Any, field: int) -> tuple[int, ...]:
        values, words = data.values(row, field), data.fields[field].get("words")
        return tuple(map(ord, words[values[0]]) if words else values)

    rows = data.rows(scope, data.fields[fields[0]]["token_list"])
    return [tuple(token(row, field) for field in fields) for row in rows]


def table_rule_holds(data: Data, rule: Any, scope: Any) -> bool:
    field = rule["field"]
    inner = data.fields[field]["list"]
    lines = data.rows(scope, data.lists[inner]["parent"] or 0)
    table = [data.values(line, field) for line in lines]
    if rule["kind"] == "symmetric":
        is_square = all(len(line) == len(table) for line in table)
        return is_square and all(
            line == [row[x] for row in table] for x, line in enumerate(table)
        )
    edges = table[:1] + table[-1:] + [line[:1] + line[-1:] for line in table]
    return all(
        value == data.at(rule["value"], scope) for edge in edges for value in edge
    )


def holds(data: Data, rule: Any, scope: Any) -> bool:
    kind = rule["kind"]
    if kind == "comparison":
        try:
            left, right = (data.with_totals(side, scope) for side in rule["sides"])
        except NoValues:
            return True
        relation, rows = OPERATORS[rule["relation"]], data.rows(scope, rule["rows"])
        return all(relation(data.at(left, row), data.at(right, row)) for row in rows)
    if kind == "graph":
        return has_shape(data, rule, scope)
    if kind == "distinct":
        found = keys(data, scope, rule["fields"])
        return len(set(found)) == len(found)
    if kind in ("among", "disjoint"):
        first, second = (set(keys(data, scope, side)) for side in rule["sides"])
        return first <= second if kind == "among" else first.isdisjoint(second)
    if kind in ("symmetric", "border"):
        return table_rule_holds(data, rule, scope)
    field, values = data.fields[rule["field"]], data.values(scope, rule["field"])
    if kind in ("sorted", "descending"):
        found = [
            data.values(row, rule["field"])
            for row in data.rows(scope, field["token_list"])
        ]
        return found == sorted(found, reverse=kind == "descending")
    if kind == "permutation":
        row = (data.rows(scope, field["list"]) or [scope])[0]
        low, high = (data.at(bound, row) for bound in field["bounds"])
        return len(set(values)) == len(values) == high - low + 1
    return not values or values[0 if kind == "first" else -1] == data.at(
        rule["value"], scope
    )


def validate(description: Any, text: str) -> None:
    data = Data(description)
    reader = Reader(data, text)
    try:
        reader.row((0, 0))
        require(reader.is_at_end(), "expected the end of the input")
    except Invalid as fault:
        raise Invalid(f"line {reader.line}: {fault}") from None
    for count, rule in enumerate(description["rules"], 1):
        scopes = data.rows((0, 0), rule["scope"])
        is_met = all(holds(data, rule, scope) for scope in scopes)
        require(is_met, f"it breaks rule {count} of the format ({rule['kind']})")


def main() -> int:
    here = os.path.dirname(os.path.abspath(__file__))
    with open(os.path.join(here, "grader_format.json"), encoding="utf-8") as file:
        description = json.load(file)
    try:
        validate(description, sys.stdin.buffer.read().decode(errors="replace"))
    except Invalid as fault:
        print(ascii(str(fault))[1:-1], file=sys.stderr)
        return 43
    return 42


if __name__ == "__main__":
    sys.exit(main())
