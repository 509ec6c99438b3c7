def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


class Base:
    registry = []
    def __init_subclass__(cls, tag=None, **options):
        super().__init_subclass__(**options)
        Base.registry.append((cls.__name__, tag))
    def build(self):
        return ["base"]

class Left(Base, tag="l"):
    def build(self):
        return ["left"] + super().build()

class Right(Base):
    """The right one."""
    __secret = 1
    def build(self):
        return ["right", self.__secret] + super().build()

class Both(Left, Right):
    pass

print(Both().build(), [cls.__name__ for cls in Both.__mro__], Base.registry, Both, Both.__bases__, Right.__doc__, Right._Right__secret)

class Positive:
    def __set_name__(self, owner, name):
        self.slot = "_" + name
    def __get__(self, instance, owner):
        return self if instance is None else getattr(instance, self.slot)
    def __set__(self, instance, value):
        if value <= 0:
            raise ValueError("not positive")
        setattr(instance, self.slot, value)

class Vector:
    size = Positive()
    def __init__(self, *items):
        self.items, self.size = list(items), len(items)
    def __repr__(self):
        return "Vector%r" % (tuple(self.items),)
    def __getitem__(self, key):
        return key
    def __matmul__(self, other):
        return sum(a * b for a, b in zip(self.items, other.items))
    def __rmul__(self, factor):
        return Vector(*[factor * item for item in self.items])
    def __iadd__(self, other):
        self.items.append(other)
        return self
    def __eq__(self, other):
        return NotImplemented
    def __getattr__(self, name):
        if name.startswith("axis"):
            return self.items[int(name[4:])]
        raise AttributeError(name)
    @property
    def norm(self):
        return self @ self

v = alias = Vector(1, 2)
v += 3
print(alias, 2 * v, v.norm, v[1:2, ..., None], v.axis1, v.size, v == v, v != 1, v.__dict__, hasattr(v, "other"))

class Slim:
    __slots__ = ("x",)

class Tracked:
    def __setattr__(self, name, value):
        print("set", name)
        object.__setattr__(self, name, value)

Tracked().rate = 1

class Single(type):
    made = {}
    def __call__(cls, *args):
        if cls not in Single.made:
            Single.made[cls] = super().__call__(*args)
        return Single.made[cls]

class Settings(metaclass=Single):
    pass

print(Settings() is Settings(), type(Settings).__name__, type("Made", (Base,), {"n": 1})().n, attempt.__name__, Left.build.__qualname__)
attempt(Vector, lambda: v * 2, lambda: hash(v), lambda: setattr(v, "norm", 1), lambda: setattr(Slim(), "y", 1), lambda: Slim().x,
        lambda: Base(1), lambda: Base.nope, lambda: len(Base()), lambda: Base()(), lambda: iter(Base()), lambda: Base() < Base())
