import numpy as np
from keras import ops

x, n = np.sin(np.arange(6, dtype="float32")).reshape(2, 3), np.arange(6, dtype="int32").reshape(2, 3)
for value in [
    ops.add(n, 0.5), ops.divide(n, 2), ops.power(x, 2), ops.sqrt(n), ops.mean(n, 0), ops.sum(n > 1), ops.var(x, 1, keepdims=True),
    ops.argmax(x), ops.cumsum(n, 1), ops.clip(x, 0, 0.5), ops.where(n > 2, x, 0), ops.matmul(x, ops.transpose(n)), ops.round(x, 1),
    ops.dot(x[0], x[1]), ops.einsum("ij,kj->ik", x, x), ops.take(n, [0, -1], 1), ops.take_along_axis(x, np.array([[2], [0]]), 1),
    ops.tile(n[0], (2, 2)), ops.pad(n, ((1, 0), (0, 1))), ops.split(n, [1], 1)[1], ops.moveaxis(ops.expand_dims(n, 0), 0, -1),
    ops.flip(n), ops.roll(n, 1), ops.tril(ops.ones((2, 2))), ops.arange(1, 7, 2), ops.one_hot([0, 2], 3), ops.norm(x), ops.full((2,), 3),
    ops.logsumexp(x, 1), ops.hard_sigmoid(x), ops.normalize(x), ops.sort(x), ops.stack([n, x])[1], ops.log2(n + 1), ops.floor(x),
    ops.fori_loop(0, 4, lambda i, total: total + i, 0), ops.cond(ops.any(n > 4), lambda: ops.zeros(1), lambda: ops.ones(1)),
]:
    print(ops.dtype(value), np.round(ops.convert_to_numpy(value), 4).tolist())
