"""Structural pattern matching."""
import math
import tensorflow as tf


class Point:
    __match_args__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y


def describe(subject):
    match subject:
        case None | True:
            return "singleton"
        case 0 | -1 | "zero":
            return "literal"
        case math.pi:
            return "pi"
        case int(n) if n > 100:
            return f"big {n}"
        case []:
            return "empty"
        case [first, (a, b) as pair]:
            return first, a, b, pair
        case first, *rest, _:
            return first, rest
        case {"op": "add", "args": [x, y], **others}:
            return x + y, others
        case Point(0, y=0):
            return "origin"
        case Point(x, y=1 | 2 as y):
            return x, y
        case str() | float():
            return "text or float"
        case _:
            return "other"


for subject in (None, 1, -1, math.pi, 101, (), [1, [2, 3]], (1, 2, 3, 4), {"op": "add", "args": (1, 2), "n": 0},
                {"op": "sub"}, Point(0, 0), Point(5, 2), Point(5, 3), "ab"):
    print(describe(subject))
