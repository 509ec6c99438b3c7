import copy

import numpy as np

a = np.arange(6.0).reshape(2, 3)
product = a.T * 1
product.reshape(-1)[0] = 9
print(product[0, 0])

cube = np.arange(24).reshape(2, 3, 4)
for x in a, a.T, a.T[::-1], cube.transpose(1, 0, 2), cube.T, cube[:, ::2].transpose(2, 0, 1):
    results = [
        x + x, -x, x > 1, x * x.copy(), x + x[0], np.exp(x), np.clip(x, 1, 2), np.where(x > 1, x, 0),
        x.astype(np.float32), x.astype(x.dtype), np.array(x), np.copy(x), x.copy(), x.copy("F"),
        x.copy("A"), x.copy("K"), copy.copy(x), copy.deepcopy(x), np.array(x, order="C"),
        np.asarray(x, order="F"), np.ascontiguousarray(x), np.asfortranarray(x), np.zeros_like(x),
        np.ones_like(x, order="C"), np.full_like(x, 2), np.zeros(x.shape, order="F"),
        np.concatenate([x, x]), x.sum(0), x.mean(-1), x.cumsum(0), np.sort(x), np.round(x),
        x.take([1, 0], 1), x @ x.swapaxes(-1, -2),
    ]
    print(*[result.strides for result in results])
print(a[:, [2, 0]].strides, a[[1, 0]].strides, cube[:, [1, 0]].strides)

square = np.arange(9).reshape(3, 3)
diagonal, above = square.diagonal(), np.diag(square, 1)
square += 10
print(diagonal, above, square.diagonal(-2), square.diagonal(5), diagonal.flags.writeable)
print(cube.diagonal(1, 2, 0).tolist())

signed, unsigned = np.array([2**63 - 1, -1, 5]), np.array([2**63, 2**64 - 1, 5], np.uint64)
print(signed == unsigned, signed < unsigned, unsigned[0] > signed[0], np.logical_xor(signed, unsigned))
