import numpy as np

x = np.array([-2.5, -1.0, 0.0, 0.5, 3.5])
k = np.array([-7, -1, 0, 2, 9])
with np.errstate(all="ignore"):
    for name in """negative positive absolute sign square reciprocal floor ceil trunc rint fabs sqrt cbrt exp exp2
        expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh arccosh arctanh deg2rad
        degrees isnan isinf isfinite signbit logical_not sinc""".split():
        print(name, getattr(np, name)(x), getattr(np, name)(k[k != 0]).dtype, getattr(np, name)(np.float32(1)).dtype)
    for name in """add subtract multiply divide floor_divide mod fmod maximum minimum fmax arctan2 hypot copysign
        heaviside logaddexp less greater_equal equal not_equal logical_and logical_or logical_xor""".split():
        print(name, getattr(np, name)(x, x[::-1]), getattr(np, name)(k, k[::-1]))
    print(np.nan_to_num(np.array([0.0, 1, -1]) / 0, posinf=9, neginf=-9), np.maximum([np.nan, 1], [0, np.nan]), np.fmin(np.nan, 1))
print(k & 3, k | 8, k ^ 1, ~k, k << 2, k >> 1, k ** 2, 2.0 ** k, np.gcd(k, 6), np.lcm(k, 6), np.float_power(k, 2))
print(np.round(x), x.round(1), np.around([1234.567, 15], -1), np.round(k * 5, -1), np.round(2.675, 2), np.modf(x), np.divmod(k, 4))
print(np.clip(x, -1, 1), k.clip(0), np.clip(k, None, 1.5), np.clip(5, 0, 1), x.clip(max=0), np.clip(np.uint8([5]), -1, 300))
out = np.zeros(5)
np.multiply(k, 2, out=out)
np.add(out, 1, out)
print(out, np.divide(x, k, out=np.zeros(5), where=k != 0), np.add(k, 1, dtype=np.float32).dtype)
f = np.ones(2, np.float32)
f += np.array([0.1, 0.2])
f **= 2
f /= 3
print(f, f.dtype, [1, 2] - f, (1, 2) < f, np.where(f > 0.45, 1, f).dtype, np.where([True, False], 1, 0.5))
print(np.add.outer([1, 2], [10, 20]), np.maximum.accumulate(k[::-1] % 5), np.subtract.reduce([10, 1, 2]), np.logical_or.reduce([[0, 1], [0, 0]]))
print(np.isclose([1, np.inf, np.nan], [1 + 1e-9, np.inf, np.nan]), np.allclose(1e-9, 0), np.array_equal([1], [[1]]), np.array_equiv([1], [[1]]))
print(np.vectorize(lambda v, t: v if v > t else 0.0)(x, 0), np.apply_along_axis(np.cumsum, 0, [[1, 2], [3, 4]]), np.exp, np.add.__name__)
