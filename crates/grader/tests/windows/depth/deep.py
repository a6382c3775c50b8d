import sys


def depth(left: int) -> int:
    return depth(left - 1) + 1 if left else 0


sys.setrecursionlimit(10**7)
print(depth(int(input())))
