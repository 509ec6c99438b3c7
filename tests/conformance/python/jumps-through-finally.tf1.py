"""break, continue, return and exceptions leaving try, with and loops."""
import sys
import tensorflow as tf


class Guard:
    def __init__(self, name, swallow=False):
        self.name, self.swallow = name, swallow

    def __enter__(self):
        print("enter", self.name)
        return self

    def __exit__(self, kind, error, trace):
        print("exit", self.name, kind and kind.__name__, error)
        return self.swallow


def leave(how):
    for outer in range(2):
        with Guard("with"):
            for inner in "ab":
                try:
                    try:
                        if how == "break":
                            break
                        if how == "continue":
                            continue
                        if how == "return":
                            return outer, inner
                        raise KeyError(how)
                    except KeyError as error:
                        if how == "handler":
                            return repr(error)
                        raise
                    finally:
                        print("inner finally", inner)
                finally:
                    if how == "override":
                        return "overridden"
            else:
                print("no break")
    return "end"


for how in "break", "continue", "return", "handler", "override", "raise":
    try:
        print(leave(how))
    except LookupError as error:
        print("caught", error, sys.exc_info()[0].__name__)
print(sys.exc_info()[0], "error" in globals())

with Guard("outer", swallow=True), Guard("inner"):
    [1 / n for n in (1, 0)]
n = 0
while n < 5:
    n += 1
    try:
        raise ValueError(n)
    finally:
        if n < 3:
            continue
        break
else:
    print("unreached")
print(n)

try:
    try:
        {}["k"]
    except KeyError as first:
        raise ValueError("second") from first
except ValueError as error:
    print(repr(error.__cause__), repr(error.__context__), error.__suppress_context__)
try:
    try:
        int("x")
    finally:
        [][0]
except (TypeError, IndexError) as error:
    print(type(error.__context__).__name__)


class Refusal(Exception):
    def __init__(self, code):
        super().__init__(f"code {code}")
        self.code = code


def deep(n):
    return deep(n + 1)


def unbound():
    print(later)
    later = 1


def short():
    a, b, c = 1, 2


def takes(a, b, /, c=1, *, d):
    pass


def refuse():
    raise Refusal(3)


for attempt in (
    refuse, lambda: deep(0), unbound, short, lambda: missing, lambda: None.x, lambda: 1 + "a",
    lambda: "a" + 1, lambda: [1] * 1.5, lambda: 1 < "a", lambda: -"a", lambda: n[0],
    lambda: n(), lambda: (1,)[2], lambda: [1]["a"], lambda: {[]: 1}, lambda: len(n), lambda: 1 in n,
    lambda: takes(), lambda: takes(1, 2), lambda: takes(1, 2, 3, 4), lambda: takes(1, 2, 3, c=1),
    lambda: takes(1, 2, e=1), lambda: 1 // 0, lambda: 1 % 0, lambda: 1.0 / 0, lambda: 1 << -1,
    lambda: object(1), lambda: [*n], lambda: Guard.nothing, lambda: sys.nothing,
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
assert n == 3, "unreached"
assert n == 4, f"n is {n}"
