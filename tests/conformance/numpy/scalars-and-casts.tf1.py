import numpy as np

import copy
import math

x, n = np.float32(2.5), np.int64(3)
print(x * 2, type(x * 2), n / 2, n // 2, n % 2, -n, abs(-x), x ** 2, 2 ** n, 7 - n, divmod(n, 2), divmod(7.5, x))
print(list(range(n)), "abcd"[n], [0] * n, n * [1], math.sqrt(x), int(x), float(n), round(x), round(np.float64(2.567), 2))
print({n: "three"}[3], {3: "three"}[n], hash(x) == hash(2.5), n in [1, 3], sorted([np.float64(2), 1, n]), max(x, n))
print("%d %5.2f %s %r %e" % (n, x, x, x, x), f"{n:03d} {x:.3f} {x} {np.True_}", str(np.float32(0.1)), f"{np.float32(0.1)}")
print(x.dtype, x.shape, x.ndim, x.size, x.item(), x.astype(int), x.reshape(1), x.mean(), x.tolist(), x[None], x.is_integer())
print(isinstance(n, int), isinstance(n, np.integer), isinstance(x, np.floating), isinstance(x, np.number), np.isscalar(x))
print(np.True_ & False, ~np.True_, np.True_ + np.True_, np.True_ + 1, (n > 2) is np.True_, bool(np.float32(0)), n == None)
print(np.uint8(200) + np.uint8(100), np.int8(-128) // np.int8(-1), np.uint64(2**64 - 1), np.uint8(3) - 4 if False else np.int16(7) >> 1)
print(np.float16(0.1), np.float16(65504), np.array([0.1, 1000, 7e4], np.float16), np.sqrt(np.uint8(2)).dtype, np.float16(1) / 3)
print(np.float32([1, 2]), np.int32(3.9), np.float64("1.5"), np.int64("12"), np.bool_(2), np.float32())
kinds = [bool, np.int8, np.uint8, np.int16, np.uint32, np.int64, np.uint64, np.float16, np.float32]
for first in kinds:
    print(*[np.promote_types(first, second) for second in kinds], np.result_type(first, 1), np.result_type(first, 1.0))
print(np.dtype("f4"), np.dtype(int), repr(np.dtype("<i2")), np.dtype(bool).kind, np.dtype("u1").name, np.dtype(float).itemsize)
print(np.dtype("float32") == "f4", np.dtype(int) != np.int32, np.dtype(np.int8).type, np.dtype("f8") in (np.float32, np.float64))
print(np.issubdtype(np.int32, np.integer), np.issubdtype(float, np.floating), np.issubdtype("f4", np.float64), np.can_cast(np.int64, np.float32))
print(np.iinfo(np.int32).max, np.iinfo(np.uint8).min, np.finfo(np.float32).eps, np.finfo(float).max, np.finfo(np.float32).tiny)
print(np.array([1.9, -1.9, 300]).astype(np.int16), np.array([300, -1]).astype(np.uint8), np.array([2**63]).dtype, np.array([1, None], float))
print(np.array([1, 2], np.uint8) < 300, np.array([1, 2], np.uint8) == -1, np.ones(2) * 10**30, sum(np.arange(4)), sum([x, x]))
print(copy.copy(x), copy.deepcopy([np.arange(2)]), float(np.array(2)), int(np.array(2.7)), [10, 20][np.array(1)])
