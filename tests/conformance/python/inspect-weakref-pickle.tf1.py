import collections
import functools
import inspect
import pickle
import struct
import weakref

import numpy as np


def f(a, b=2, *rest, c, d=4, **more):
    pass


class Thing:
    def __init__(self, size, name="thing"):
        self.size, self.name, self.me = size, name, None

    def __call__(self, x, training=False):
        pass


for each in f, Thing, Thing(1), Thing(1).__call__, functools.partial(f, 1, b=3):
    print(inspect.signature(each))
print(inspect.getfullargspec(f), inspect.getfullargspec(Thing(1).__call__).args)
bound = inspect.signature(f).bind(1, c=3, e=5)
bound.apply_defaults()
print(bound.args, bound.kwargs, [p.kind.name for p in bound.signature.parameters.values()])

thing = Thing(3)
reference, sizes, members = weakref.ref(thing), weakref.WeakKeyDictionary({thing: 3}), weakref.WeakSet([thing])
named = weakref.WeakValueDictionary(one=thing)
print(reference() is thing, sizes[thing], len(members), list(named), weakref.proxy(thing).size)
del thing
print(reference(), len(sizes), len(members), named.get("one"))

shared = [1.5, -(2**70), "é", b"\0", None, True]
data = {"a": shared, "b": shared, "set": {1}, "array": np.arange(6, dtype="float32").reshape(2, 3), "n": np.int64(3)}
data |= {"ordered": collections.OrderedDict(z=1), "counts": collections.Counter("aab"), "queue": collections.deque([1], 3)}
data["lists"] = collections.defaultdict(list, k=[np.array(["x", "yz"])])
with open("data.pickle", "wb") as file:
    pickle.dump(data, file)
with open("data.pickle", "rb") as file:
    copy = pickle.load(file)
print(copy, copy["a"] is copy["b"], pickle.dumps([1, "a", (2.0, None)]))
print(pickle.loads(
    b"\x80\x02cnumpy._core.multiarray\n_reconstruct\nq\x00cnumpy\nndarray\nq\x01K\x00\x85U\x01b\x87R(K\x01K\x02\x85"
    b"cnumpy\ndtype\nU\x02u1K\x00K\x01\x87R(K\x03U\x01|NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK\x00tb\x89U\x02\x07\xfftb.",
    encoding="latin1",
), pickle.loads(b"(dp0\nVa\np1\n(lp2\nI1\naF2.5\nas."))
print(struct.pack(">Hfd2s", 1, 0.1, -1e-310, b"ab"), struct.unpack("<ie", struct.pack("<ie", -2, 0.3)), struct.calcsize("bq"))
