import numpy as np

print(np.array([1e-10, 1e100, -2.5]), np.array([0.1, 1e-5], np.float32), np.array([1234567.0], np.float32), np.array([1e-4, 2e-4], np.float32), np.array([-0.0, 0.0]))
print(np.array([-np.inf, 1.25]), np.array([np.nan]), np.array([np.nan, 1e-9]), np.array([0.99999999999, 123.456]), np.array([1.0, 1000.0]), np.array([99999999.0]))
print([np.float64(1e16), np.float64(1e15), np.float32(1e6), np.float32(999999), np.float64(1e-4), np.float32(1e-4), np.float64("nan"), np.float32(-0.0), np.uint8(3)])
print(repr(np.linspace(0, 1, 18, dtype=np.float32)), repr(np.arange(18, dtype=np.int32) * 10), repr(np.arange(2000)), sep="\n")
print(repr(np.zeros((2, 0))), repr(np.array([])), repr(np.array([], int)), repr(np.array(1.0)), repr(np.array(True)), repr(np.array(3, np.uint8)), repr(np.array(1e-7)))
print(np.arange(2000.0).reshape(10, 10, 20) / 7)
print(repr(np.arange(60).reshape(2, 1, 30) * 1000))
print(np.arange(30) % 3 == 0, [np.ones((2, 2, 1), bool)], {"w": np.eye(2, dtype=np.float32)})
v = np.array([0.5, -12.125, 1e-3, 3])
for options in ({"precision": 2}, {"suppress": True}, {"floatmode": "fixed", "precision": 3}, {"floatmode": "unique"}, {"floatmode": "maxprec_equal", "suppress": True},
                {"sign": "+"}, {"sign": " "}, {"precision": 0}, {"linewidth": 20}, {"threshold": 3, "edgeitems": 1}, {"formatter": {"float": "{:6.2f}".format}},
                {"formatter": {"all": lambda x: "<%s>" % x}}, {"nanstr": "NaN"}):
    with np.printoptions(**options):
        print(v, v[:2] / 3, np.abs(v[:2]), np.arange(4), np.array([np.nan, 1]))
print(np.array2string(v, precision=1, separator=", ", suppress_small=True), np.array_str(v / 3, precision=2), np.array_repr(v[:2], precision=1))
np.set_printoptions(threshold=np.inf, linewidth=np.inf)
print(len(str(np.arange(1500))), np.get_printoptions()["precision"])
