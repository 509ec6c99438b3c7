def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


for x in [0.0, -0.0, 1.5, 1e15, 1e16, 123456789.125, 1e-4, 1.25e-5, 5e-324, 2.0 ** -44, 1.2345678901234567e300]:
    print(repr(x), "%g|%.3e|%10.2f|%+.0f|%#.3g" % (x, x, x % 1e9, x % 1e9, x), f"{x:.3}|{x:12}|{x:G}")
for spec in ["08.2f", "+,.1f", "015,.2f", "*^12.1%", "=+10.1e", " .0f", "z.0f", "_.2f", "<9.5", "n"]:
    print(spec, [format(x, spec) for x in (1234.5, -0.04, float("inf"), float("nan"), 100.0)])
for spec in ["5", "<5", "05", "+d", "#x", "#010b", "_b", "08,d", "#X", "c", ".2f", "^7o", "e"]:
    print(spec, [format(n, spec) for n in (65, 1234, True)])
print("%5s|%-5s|%.2s|%c%c|%5.3d|%-+6d|%#x|%05d|%*d|%.*f|% d|%i" % (
    "ab", "é", "xyz", 65, "b", 7, 7, 255, -42, 4, 1, 2, 3.14159, 5, 2.9))
print("%(a)s %(b)5.1f %%" % {"a": [1], "b": 2}, "%s" % ((1, 2),), "%s" % [1, 2], "%r %a" % ("é", "é"), b"%d %s" % (1, b"x"))
print("{0[1]} {0[k]} {1.real} {x!r:>{w}} {{}} {1:{f}<{w}}".format({1: "a", "k": "b"}, 3, x="s", w=5, f="."))
print(round(2.675, 2), round(0.125, 2), round(1234.5, -2), round(-0.4, 0), round(1e20), round(7, 2), round(2.5, None))
print(float(" 1_0.5e1 "), float("-Inf"), (0.75).as_integer_ratio(), (2.0).is_integer(), divmod(7.5, -2))
print(sum([0.1] * 10), sum(0.1 for _ in range(10)), sum([1e100, 1.0, -1e100]), sum([[1], [2]], []), sum(range(300000)))
attempt(lambda: "%d" % "x", lambda: "%f" % "x", lambda: "%s %s" % (1,), lambda: "%s" % (1, 2), lambda: "%y" % 1,
        lambda: "100%" % (), lambda: "%x" % 1.5, lambda: "{:d}".format(1.5), lambda: "{:.2f}".format("s"),
        lambda: "{:5}".format(None), lambda: "{:.2f}".format([1.0]), lambda: "{} {}".format(1), lambda: "{x}".format(),
        lambda: "{0} {}".format(1, 2), lambda: "{".format(), lambda: "}".format(), lambda: format(1, ".2d"),
        lambda: format(1.0, "abc"), lambda: round("x"))
