import functools
import itertools as it
import operator as op

print(list(it.accumulate([1, 2, 3])), list(it.accumulate([2, 3], op.mul, initial=5)), list(it.repeat("x", 2)))
print(list(it.islice(it.cycle("ab"), 5)), list(it.islice(range(10), 2, 8, 3)), list(it.islice("abc", 1, None)))
source = iter(range(6))
print(list(it.islice(source, 2)), next(source), list(it.chain.from_iterable([[1], [2, 3]])))
print(list(it.product("ab", repeat=2)), list(it.permutations(range(3), 2)), list(it.combinations("abcd", 3)))
print(list(it.combinations_with_replacement("ab", 2)), list(it.product()), list(it.combinations("a", 2)))
print([(key, list(group)) for key, group in it.groupby("aabccc")], [key for key, _ in it.groupby([1, 3, 2, 5], lambda n: n % 2)])
print(list(it.zip_longest("abc", [1], fillvalue=0)), list(it.pairwise(range(3))), list(it.batched(range(5), 2)))
print(list(it.takewhile(bool, [1, 0, 2])), list(it.dropwhile(bool, [1, 0, 2])), list(it.starmap(pow, [(2, 3)])))
first, second = it.tee(n for n in range(3))
print(list(first), list(second), list(it.compress("abc", [1, 0, 1])), list(it.filterfalse(None, [0, 1])))
rows = [("b", 2), ("a", 3)]
print(sorted(rows, key=op.itemgetter(0)), op.itemgetter(1, 0)(rows[0]), op.attrgetter("real")(3), op.methodcaller("upper")("a"))
print(functools.reduce(op.mul, [2, 3, 4], 1), op.truediv(1, 2), op.neg(1), op.contains([1], 1), op.index(True))

@functools.lru_cache(maxsize=None)
def fib(n):
    """Fibonacci."""
    return n if n < 2 else fib(n - 1) + fib(n - 2)

print(fib(100), fib.cache_info(), fib.__name__, fib.__doc__)

@functools.total_ordering
class Version:
    def __init__(self, number):
        self.number = number
    def __eq__(self, other):
        return self.number == other.number
    def __lt__(self, other):
        return self.number < other.number
    @functools.cached_property
    def label(self):
        print("labelling")
        return "v%d" % self.number

one, two = Version(1), Version(2)
print(one <= two, one > two, two >= two, one.label, one.label)
print(sorted([1, 3, 2], key=functools.cmp_to_key(lambda a, b: b - a)), functools.partial(max, 3, key=abs)(-5))

@functools.singledispatch
def describe(value):
    return "other"

@describe.register(int)
def _(value):
    return "int"

print(describe(True), describe("s"))
