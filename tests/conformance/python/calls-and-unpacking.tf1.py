def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


def layer(x, units=8, /, *extra, activation=None, name, **options):
    return x, units, extra, activation, name, options

def plain(a, b, c=3):
    return a + b + c

def remember(item, seen=[]):
    seen.append(item)
    return seen

print(layer(1, name="a"), layer(*[1, 2], *(3, 4), **{"name": "b"}, x=5), remember(1), remember(2))
first, *middle, last = range(5)
(a, b), [c, *rest] = "xy", (1,)
a, b = b, a
print(first, middle, last, a, b, c, rest, [*middle, *"ab"], {*middle}, (*middle,))
for index, (key, (low, high)) in enumerate({"r": (0, 1)}.items()):
    print(index, key, low, high)
grid = [[row * col for col in range(3) if col != row] for row in range(3)]
print(grid, [y for row in grid for y in row], {n: n % 2 for n in range(3)}, [m for n in range(5) if (m := n * n) > 4], m)
for n in range(3):
    if n == 5:
        break
else:
    print("no break", n)
while n:
    n -= 1
else:
    print("done" if not n else "odd")
xs = ys = list(range(8))
xs[::2] = "abcd"
del xs[1:6:2]
xs *= 2
print(ys, (1, 2) < (1, 2, 0), [1, [2]] == [1, [2]], None is not False, 0 < n + 1 <= 1 != 2)
width = 7
print(f"{3.14159:{width}.{2}f}|{'é'!a}|{width=:>3}|{ {'k': 1}['k'] }|{xs[0]!r:^5}" "|joined" r"\n")
match {"op": "add", "inputs": [1, 2, 3]}:
    case {"op": "mul"}:
        print("mul")
    case {"op": str(op), "inputs": [head, *tail]} if head > 0:
        print(op, head, tail)

def unbound():
    value += 1

def unpack(items):
    p, q = items

attempt(lambda: plain(), lambda: plain(1, 2, 3, 4), lambda: plain(1, a=1), lambda: plain(1, 2, d=1), lambda: layer(1),
        lambda: unpack([1]), lambda: unpack("abc"), lambda: unpack(None), unbound, lambda: missing,
        lambda: 3(), lambda: None.x, lambda: None[0], lambda: [1]["a"], lambda: 1 + "a", lambda: [1] + (2,), lambda: -"a",
        lambda: 1 / 0, lambda: 1.0 // 0, lambda: 1 % 0, lambda: 2.0 ** 5000, lambda: "a" * 1.5, lambda: 1 in 2, lambda: [1] < 2)
