def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


import bisect
import collections
import copy
import heapq
from collections import abc

Step = collections.namedtuple("Step", "state action reward", defaults=[0.0])
step = Step([1], action=2)
print(step, step._asdict(), Step._fields, Step._make("abc"), Step(*zip(step, step)), isinstance(step, tuple), "%s %s %s" % step)

class Span(collections.namedtuple("Span", ["start", "end"])):
    __slots__ = ()
    def __new__(cls, start, end=10):
        return super().__new__(cls, start, end)
    @property
    def size(self):
        return self.end - self.start

print(Span(3), Span(3).size, Span(3) == (3, 10), {Span(1): 1}[1, 10], sorted([Span(2), Span(1)]))
ordered = collections.OrderedDict(a=1, b=2, c=3)
ordered.move_to_end("a")
ordered.move_to_end("c", last=False)
print(ordered, ordered.popitem(last=False), ordered == {"a": 1, "b": 2}, collections.OrderedDict())
nested = collections.defaultdict(lambda: collections.defaultdict(int))
nested["a"]["b"] += 1
print(nested["a"], "z" in nested, nested.get("z"), len(nested))
counts = collections.Counter("abracadabra")
counts.update(["a"], z=2)
print(counts, counts.most_common(2), counts - collections.Counter(a=9), counts.total(), sorted(counts.elements())[-3:])
queue = collections.deque(range(5), maxlen=4)
queue.appendleft(9); queue.rotate(1)
print(queue, queue[0], queue[-1], 9 in queue, sum(queue), queue.popleft(), list(reversed(queue)), bool(collections.deque()))
chain = collections.ChainMap({"a": 1}, {"a": 2, "b": 3})
print(chain["a"], dict(chain), len(chain))
for value in [[], (), "s", {}, set(), range(2), iter([]), (x for x in ()), 3, len, queue.count]:
    print([kind.__name__ for kind in (abc.Iterable, abc.Iterator, abc.Sequence, abc.Mapping, abc.Set, abc.Sized,
                                      abc.Hashable, abc.Callable) if isinstance(value, kind)])
heap = [5, 3, 8, 1, 9, 2]
heapq.heapify(heap); heapq.heappush(heap, 0)
print(heap[:], heapq.heappop(heap), heap, heapq.nlargest(2, heap), bisect.bisect([1, 2, 2, 3], 2), bisect.bisect_left([1, 2, 2], 2))

class Node:
    def __init__(self):
        self.items, self.me = [[1]], self

node = Node()
shallow, deep = copy.copy(node), copy.deepcopy(node)
print(shallow.items is node.items, deep.items == node.items, deep.items[0] is node.items[0], deep.me is deep)
print(copy.deepcopy([step, ordered, counts, queue, {1}]), copy.deepcopy(nested)["q"]["r"])
attempt(lambda: Step(1), lambda: Step(1, 2, 3, 4), lambda: Step(1, 2, x=1), lambda: step._replace(x=1),
        lambda: collections.deque().pop(), lambda: queue[9], lambda: queue[1:], lambda: collections.namedtuple("P", "a a"))
