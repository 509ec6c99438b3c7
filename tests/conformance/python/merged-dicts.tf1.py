from collections import OrderedDict, defaultdict

ordered = OrderedDict(a=1, b=2)
counts = defaultdict(int, b=5)
print(ordered | {"b": 3, "c": 4}, {"c": 4, "b": 3} | ordered, ordered)
print(counts | ordered, {"a": 0} | counts, ordered | counts, (counts | {})["new"])
ordered |= {"z": 0}
print(ordered)
try:
    ordered | [("a", 1)]
except TypeError:
    print("TypeError")
