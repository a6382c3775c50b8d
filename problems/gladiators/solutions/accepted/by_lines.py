"""Plays round by round, reading the input line by line.

With two or three alive, it skips the rounds in which their order holds.
"""


def after(row: list[int], rounds: int) -> list[int]:
    """Two or three gladiators after so many rounds, if their order holds."""
    a, b = row[:2]
    third = [c - rounds * b + a * rounds * (rounds + 1) // 2 for c in row[2:]]
    return [a, b - rounds * a, *third]


def rounds_in_order(row: list[int], limit: int) -> int:
    """The most rounds, up to the limit, that leave two or three gladiators in order."""
    low, high = 0, min(limit, row[1] // row[0] - 1)
    while low < high:
        middle = (low + high + 1) // 2
        then = after(row, middle)
        if then[-1] >= then[1]:
            low = middle
        else:
            high = middle - 1
    return low


def play(row: list[int], rounds: int) -> list[int]:
    """The row after the last round, without those who were dead before it."""
    while rounds > 0:
        row.sort()
        if row[0] == 0:
            del row[: row.count(0)]
        if len(row) < 2:
            break
        if len(row) <= 3:
            skipped = rounds_in_order(row, rounds - 1)
            row = after(row, skipped)
            rounds -= skipped
        for place in range(1, len(row)):
            row[place] -= row[place - 1]
        rounds -= 1
    return row


def main() -> None:
    n, k = map(int, input().split())
    row = play(list(map(int, input().split())), k)
    print(" ".join(map(str, [0] * (n - len(row)) + row)))


if __name__ == "__main__":
    main()
