"""The usual deque of candidates, reading the input line by line. O(n) for each case."""

from collections import deque


def maxima(amounts: list[int], width: int) -> list[int]:
    # The places of the amounts that may still become a maximum, in falling order of amount.
    candidates: deque[int] = deque()
    found = []
    for place, amount in enumerate(amounts):
        while candidates and amounts[candidates[-1]] <= amount:
            candidates.pop()
        candidates.append(place)
        if candidates[0] <= place - width:
            candidates.popleft()
        if place + 1 >= width:
            found.append(amounts[candidates[0]])
    return found


def main() -> None:
    while True:
        n, k = map(int, input().split())
        if n == 0:
            return
        amounts = list(map(int, input().split()))
        print(" ".join(map(str, maxima(amounts, k))))


if __name__ == "__main__":
    main()
