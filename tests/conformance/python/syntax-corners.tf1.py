"""Spellings that a lenient parser gets wrong."""
import tensorflow as tf

print(6 & 3 ^ 5, 6 ^ 3 & 5, 1 | 6 & 3 ^ 5 & 4, (6 ^ 3) & 5, -2 ** 2, 2 ** -1, 2 ** 3 ** 2, ~5 + 1, not 1 == 2)
parts = {"a": [1, 2]}
row = *parts["a"], *(3, 4), *[5] + [6], *"ab", *parts.keys()
print(row, [*parts["a"] + [9]], (*range(2),))
if (n := 3 if row else 4) > 2:
    print(n)
print(m := 5 if not row else 6, m)


class Counter:
    count = 0

    def bump(self):
        type(self).count += 1
        type(self).last = self.count
        total = (self.count +
10)
# a comment at the margin
        return total + \
    1


print(Counter().bump(), Counter.last)
match = type = exec_ = print_ = 1
del type
print(match, 1_000, 0xFF, 0o17, 0b101, 1e3, 1.e-2, .5, 1_0.0_1, 00, 10**20, -9223372036854775808)
print('a' "b" '''c
d''', r'\n\'', '\x41\101\u00e9\U0001F600\q', b'\x00a\n', rb'\d', 'a\
b')
width, value, name = 8, 3.14159, "x"
print(f"{value:{width}.{2}f}|{name!r:>6}|{value=:.1f}|{name = }|{{}}|{width:#x}|{width:=5}|{name:'^5}")
print(f"{parts["a"][0]} {f'{name}{1}'} {name if width else 0} {(lambda: 1)()} {width, 1} {1 != 2}", rf"\d{name}", f"", f"é{name}é")
first, *middle, last = range(5)
[a, (b, *c)], d = (1, "xyz"), 2
(e) = f, = [7]
print(first, middle, last, a, b, c, d, e, f)
for () in [(), []]: pass
for i, in [(1,)]: print(i); print(i + 1);
table = {(1,): "one", (1, 2): "two"}
print(table[1,], table[1, 2], "abcdef"[::-2], [1, 2, 3][-2:], 1 < 2 < 3 > 0, 1 < 0 < 1 / 0, 1 not in [2], 1.5 is not None)
größe = 2; 变量 = größe * 2
print(变量, (lambda *a, k=1, **kw: (a, k, kw))(1, k=2, z=3), [y for x in [[1, 2], [3]] if x for y in x if y != 2])


class Open:
    def __init__(self, name): self.name = name
    def __enter__(self): return self.name, 1
    def __exit__(self, *details): print("closed", self.name)


with Open("a") if row else None as (one, two), Open("b"):
    print(one, two)
with (Open("c") as c, Open("d") as d,):
    print(c, d)
with (Open("e")) as e:
    print(e)
try:
    1 / 0
except KeyError if not row else ZeroDivisionError as error:
    print(error)
x: int = 5
y: "list[str]"
print(x, ..., __doc__, __name__)
