"""Inheritance, descriptors, metaclasses, and special methods called from inside builtins."""
import tensorflow as tf


class Base:
    registry = []

    def __init_subclass__(cls, tag="none", **options):
        super().__init_subclass__(**options)
        Base.registry.append((cls.__name__, tag))

    def __init__(self):
        self.trail = ["Base"]
        self.__secret = 1

    @classmethod
    def make(cls):
        return cls()


class Left(Base, tag="left"):
    def __init__(self):
        super().__init__()
        self.trail.append("Left")
        self.__secret = 2


class Right(Base):
    def __init__(self):
        super(Right, self).__init__()
        self.trail.append("Right")


class Both(Left, Right):
    @classmethod
    def make(cls):
        return super().make()


print(vars(Both.make()), [c.__name__ for c in Both.__mro__], Base.registry, Both)


class Positive:
    def __set_name__(self, owner, name):
        self.name = "_" + name

    def __get__(self, instance, owner):
        return self if instance is None else getattr(instance, self.name)

    def __set__(self, instance, value):
        if value <= 0:
            raise ValueError(self.name)
        setattr(instance, self.name, value)


class Box:
    side = Positive()
    sizes = [n * 2 for n in range(3)]

    @property
    def broken(self):
        return self.absent_

    def __getattr__(self, name):
        if name.endswith("_"):
            raise AttributeError(name)
        return name.upper()


box = Box()
box.side = 2
box.side += 1
print(box.side, box.other, box.broken, hasattr(box, "x_"), Box.side.name, Box.sizes, box.__dict__)


class Singleton(type):
    def __call__(cls, *args):
        if "instance" not in cls.__dict__:
            cls.instance = super().__call__(*args)
        return cls.instance


class Config(metaclass=Singleton):
    __slots__ = ("depth",)

    def __new__(cls, depth):
        print("new", depth)
        return super().__new__(cls)

    def __init__(self, depth):
        self.depth = depth


print(Config(1) is Config(2), Config(3).depth, type(Config).__name__, type("Made", (), {"x": 1})().x)
try:
    Config(1).width = 2
except AttributeError as error:
    print(error)


class Money:
    calls = 0

    def __init__(self, cents):
        self.cents = cents

    def __repr__(self):
        Money.calls += 1
        return f"Money({self.cents})"

    def __eq__(self, other):
        return self.cents == other.cents if isinstance(other, Money) else NotImplemented

    def __hash__(self):
        return self.cents % 2

    def __lt__(self, other):
        return self.cents < other.cents

    def __add__(self, other):
        return Money(self.cents + other.cents) if isinstance(other, Money) else NotImplemented

    def __radd__(self, other):
        return Money(self.cents + other)

    def __neg__(self):
        return Money(-self.cents)

    def __bool__(self):
        return self.cents != 0

    def __index__(self):
        return self.cents

    def __format__(self, spec):
        return format(self.cents / 100, spec)


class Bonus(Money):
    def __radd__(self, other):
        return "the subclass goes first"


wallet = [Money(3), Money(1), Money(3), Money(0)]
print(wallet, Money.calls)
counts = {}
for coin in wallet:
    counts[coin] = counts.get(coin, 0) + 1
print(counts, len(set(wallet)), Money(1) in wallet, wallet.index(Money(0)), sorted(wallet), sum(wallet))
print(Money(1) + Bonus(1), Money(2) > Money(1), Money(1) != Money(1), Money(1) == 1, -Money(2), not Money(0))
print([m for m in wallet if m], "ab" * Money(2), "abcd"[Money(1):Money(3)], f"{Money(250):.2f} {Money(1)!r}", (Money(1), 2) < (Money(1), 3))


class Tally(dict):
    def __missing__(self, key):
        return 0


class Stack(list):
    def __init__(self, *items):
        super().__init__(n for n in items)

    def __getitem__(self, index):
        return ("item", super().__getitem__(index))


class Meters(float):
    def __new__(cls, value):
        return super().__new__(cls, value)


tally = Tally(a=1)
tally["b"] += 5
stack = Stack(1, 2)
stack += (3,)
print(tally, stack, stack[0], len(stack), Meters(1.5) * 2, Meters(2) == 2, isinstance(Meters(1), float))


def counter():
    count = 0

    def bump():
        nonlocal count
        global total
        count += 1
        total = count * 10

    bump(), bump()
    return count


print(counter(), total, counter.__name__, Both.make.__qualname__)
print({3, 1, 2, 100, -1, 64, 8}, {(1, 2), (0, 0), (2, 1)}, {2.5, 1.0, 0.1}, {1: "a", 1.0: "b", True: "c"}, hash(2**61), hash(0.5), hash((1, 2)))
print(-7 // 2, -7 % 3, 7 % -3, -7.5 // 2, 2**63, 2**63 - 1 + 1 == 2.0**63, 2**53 + 1 == 2.0**53, (2**62) * 4 // 2**60, 1 << 64, -1 >> 70, True & False)
items = list(range(8))
items[1:3] = "abc"
del items[::3]
items[::-2] = [0, 0, 0]
print(items, range(10)[2:8:3], 4 in range(0, 10, 2), "héllo"[1], "héllo"[::-1], b"abc"[1], {1: 2}.keys() | {3})
