"""send, throw, close, yield from, and the ways that things get iterated."""
import tensorflow as tf


def averager():
    total = count = 0
    try:
        while True:
            try:
                value = yield total / count if count else None
            except ValueError as error:
                print("ignored", error)
                continue
            if value is None:
                return count
            total += value
            count += 1
    finally:
        print("averager done")


def outer():
    print("count", (yield from averager()))
    yield from [10, 20]
    yield from Countdown(2)
    yield from averager()


class Countdown:
    def __init__(self, n):
        self.n = n

    def __iter__(self):
        return self

    def __next__(self):
        if self.n == 0:
            raise StopIteration
        self.n -= 1
        return self.n


class Squares:
    def __getitem__(self, i):
        if i > 3:
            raise IndexError(i)
        return i * i


g = outer()
print(next(g), g.send(2), g.send(4), g.throw(ValueError("noise")), next(g), next(g), next(g), next(g), next(g))
g.close()
print(next(g, "spent"))

a, b, *c = Squares()
print(a, b, c, 9 in Squares(), 5 in Squares(), 1 in Countdown(3), list(Countdown(3)), [*Countdown(2), *Squares()])
print(dict(zip(Countdown(2), (x for x in "ab"))), max(Countdown(4)), ",".join(str(n) for n in Squares()))
numbers = iter(range(6))
print(2 in numbers, list(numbers), list(numbers))


def leaks():
    yield next(iter([]))


def selfish():
    yield next(me)


me = selfish()
for attempt in lambda: list(leaks()), lambda: next(me), lambda: averager().send(1):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)

late = [lambda: i for i in range(3)]
bound = [lambda i=i: i for i in range(3)]
i = "outer"
print([f() for f in late], [f() for f in bound], [i for i in i], i)
print([last := n * 2 for n in range(3)], last, {n: m for n in range(2) for m in range(n + 1)}, {n % 3 for n in range(9)})
source = [1, 2]
lazy = (n * scale for n in source)
source, scale = [], 10
print(list(lazy))
table = {"a": 1}
try:
    for key in table:
        table["b"] = 2
except RuntimeError as error:
    print(error)
