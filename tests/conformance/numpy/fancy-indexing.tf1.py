import numpy as np

a = np.arange(24).reshape(2, 3, 4)
print(a[1, [0, 2]], a[:, [0, 2], [1, 3]], a[[0, 1], :, [1, 3]], a[0, :, [1, 2]])
print(a[..., [[0], [3]]].shape, a[[1], None, [0]].shape, a[:, [], 1].shape, a[np.array(1), 0, 0], a[True].shape, a[..., None].shape)
print(a[a.sum(-1) > 40], a[:, [True, False, True], 0], a[np.ix_([1], [0, 2], [3])], a[(0, 1)], a[0, 0, (0, 1)], a[0][range(2), 1])
print(a[0, ::-1, -1:0:-2], a[0, 5:], a[0, 0, -10:2], a[1, 2, 3, ...], type(a[1, 2, 3, ...]), a[()].shape)
b = np.zeros((3, 4), int)
b[1] = 1.9
b[:, 0] = [7, 8, 9]
b[[0, 2], 2:] = [[1], [2]]
b[b == 0] = np.arange(2) + 50
b[[0, 0], 1] += 1
print(b)
b[1:] = b[:-1]
b[:, ::-1] += b
print(b)
row, column = b[0], b.T[1]
row[:] = -1
column *= 2
print(b, row.base is b, b[[0]].base is b, column.strides, column.flags.c_contiguous, b.T.flags["F_CONTIGUOUS"])
view = b[:, 1].reshape(-1, 1)
view[2] = 99
flat = b.T.ravel()
flat[0] = 1234
b.flat[[0, 5]] = 77
b.flat[::6] = [1, 2]
print(b, b.flat[5], list(b.flat)[:2], b.item(5), b.item(2, 1))
b.shape = (2, -1)
b[0].fill(3)
print(b, 3 in b, 4 in b, [r.sum() for r in b], list(reversed(b[1, :2])))
c = np.array([[5, 1, 9], [7, 3, 2]])
print(np.take(c, [0, 4]), c.take([2, 0], axis=1), np.take(c, 7, mode="wrap"), np.take_along_axis(c, c.argsort(1), 1))
print(np.nonzero(c > 4), np.argwhere(c > 6), np.flatnonzero(c % 3), np.count_nonzero(c > 2, axis=0), np.where(c > 8))
print(np.unravel_index(c.argmax(), c.shape), np.ravel_multi_index(([1, 0], [2, 1]), (2, 3)), np.compress([0, 1], c, 0))
print(np.select([c < 3, c < 6], [-c, c * 10], 0), np.choose([0, 1, 0], c), np.extract(c > 4, c))
np.put(c, [0, 1], [-5, -6])
np.add.at(c, ([1, 1], [0, 0]), 10)
np.putmask(c, c == 9, 0)
print(c, np.diag(c), np.diag([1, 2], 1), np.triu(c), np.tril(c), np.triu_indices(3, 1))
np.fill_diagonal(c, 4)
print(c, np.eye(3)[np.array([2, 0])], (np.arange(3) == np.array([2, 0])[:, None]).astype(np.float32))
