def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


xs = [3, 1, 2]
xs.insert(-1, 9); xs.insert(100, 0); xs.extend(x * 2 for x in (1, 2)); xs.extend(xs[:1])
print(xs, xs.index(2, 4), xs.count(2), xs.copy().pop(-2), tuple(xs).index(9), (1,), (), list("ab"))
xs.append(xs)
table = {"self": None}
table["self"] = table
print(xs, table, [(), [{}], {1: {2}}, frozenset([1]), set(), range(1, 9, 2), slice(1, None), ...])
d = dict([("a", 1), ["b", 2], "cd"], e=5)
d.update(((k, 0) for k in "xy"), a=7)
print(d, d.popitem(), d.pop("q", None), d.setdefault("z"), dict.fromkeys("ab", 0), list(reversed(d)))
print(d.keys(), d.values(), d.items(), sorted(d.keys() & {"a", "q"}), d | {"a": 0} == {**d, "a": 0})
a = {1, 2, 3}
print(a.union([4], (5,)), a.intersection(range(3)), a.difference([1], [2]), a.symmetric_difference([3, 4]))
print(a.issubset(range(5)), a.issuperset([1]), a.isdisjoint([9]), a <= a, a < a, frozenset(a) | {0})
a.update([10, 20]); a.difference_update([1]); a.intersection_update(range(15))
print(sorted(a), {100, 8, 16, 3}, set([100, 8, 16, 3, 24, 40]), set(range(20, 0, -3)))
r = range(10, 0, -3)
print(r.start, r[1], r[::-1], r.index(4), 7 in r, list(reversed(r)), slice(None, None, -1).indices(4))
print(list(zip(iter([1, 2]), (c for c in "abc"))), list(zip()), list(enumerate((c for c in "ab"), start=5)))
print(list(map(pow, [2, 3], [3, 2])), list(filter(None, [0, 1, "", "a"])), list(iter([1, 2, 0].pop, 1)))
print(min([], default=None), max("a", "B", key=str.lower), max({1: 5, 2: 0}), min((x, -x) for x in (2, 1)), max(1, 1.0))
print(sorted([(1, "b"), (0, "z"), (1, "a")], key=lambda p: p[0], reverse=True), sorted([[2], [1, 5], []]))
attempt(lambda: [].pop(), lambda: [1].pop(3), lambda: [1].index(2), lambda: [1].remove(2), lambda: (1,).index(2),
        lambda: {}.pop("k"), lambda: {}.popitem(), lambda: set().pop(), lambda: {1}.remove(2), lambda: {[1]: 2},
        lambda: dict([1]), lambda: dict([(1, 2, 3)]), lambda: list(3), lambda: range(1.5), lambda: range(1, 2, 0),
        lambda: max([]), lambda: max(1), lambda: sorted([1, "a"]), lambda: sum(["a"]), lambda: len(3),
        lambda: reversed({1}), lambda: next([1]), lambda: list(zip([1], [1, 2], strict=True)), lambda: max([1, None]),
        lambda: map(abs, [1])[0], lambda: len(filter(None, [])), lambda: next(map(abs, [-1])), lambda: next(filter(None, [0])))
