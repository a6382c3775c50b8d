"""The usual heap of pieces, reading the input line by line. O(n log n) for each case."""

import heapq
import sys
from itertools import accumulate


def cut(bars: list[int], people: int) -> list[int]:
    # A piece is its negated size and the total size to its left, which no cut changes.
    # So the smallest in the heap is the leftmost of the largest.
    pieces = [(-size, end - size) for size, end in zip(bars, accumulate(bars))]
    heapq.heapify(pieces)
    for _ in range(people - len(bars)):
        negated, start = pieces[0]
        left = -negated // 2
        heapq.heapreplace(pieces, (-left, start))
        heapq.heappush(pieces, (negated + left, start + left))
    pieces.sort(key=lambda piece: piece[1])
    return [-negated for negated, _ in pieces]


def main() -> None:
    while line := sys.stdin.readline():
        n, _ = map(int, line.split())
        bars = list(map(int, sys.stdin.readline().split()))
        print(" ".join(map(str, cut(bars, n))))


if __name__ == "__main__":
    main()
