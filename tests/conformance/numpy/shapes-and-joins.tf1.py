import numpy as np

a = np.arange(6).reshape(2, 3)
print(a.reshape(3, 2, order="F"), a.ravel("F"), a.T.reshape(-1), np.reshape([1, 2], [2, 1]), a.reshape((1, -1, 2)).shape, np.shape([[1, 2]]), np.ndim(1), np.size(a, 1))
z = np.zeros((2, 1, 3, 4))
print(np.moveaxis(z, 0, -1).shape, z.swapaxes(0, 2).shape, np.rollaxis(z, 3, 1).shape, z.transpose(3, 0, 1, 2).shape, z.squeeze(1).shape)
print(np.expand_dims(a, (0, -1)).shape, np.atleast_2d(1), np.atleast_3d([1, 2]).shape, np.broadcast_to([1, 2], (2, 2)), np.broadcast_shapes((3, 1), 4))
print(np.flip(a), np.fliplr(a), np.flipud(a), np.rot90(a), np.rot90(a, -1), np.roll(a, 1), np.roll(a, (1, -1), (0, 1)))
print(np.tile(a, (2, 1)), np.tile([1, 2], (2, 2)), np.tile(5, 2), a.repeat(2, 0), np.repeat([1, 2, 3], [2, 0, 1]), np.repeat(7, 2), np.resize(a, (2, 4)))
print(np.hstack([a, a * 0.5]), np.dstack([a, a]).shape, np.column_stack([[1, 2], a]), np.stack([a, a], -1).shape, np.concatenate((a, a), None), np.hstack((1, [2])))
print(np.block([[a, np.zeros((2, 1), int)], [np.ones(4, int)]]), np.append(a, [[7, 8, 9]], 0), np.append([], 1), np.concatenate(a))
print(np.array_split(np.arange(7), 3), np.split(a, [1], axis=1), np.hsplit(a, 3)[2], np.vsplit(a, 2))
print(np.delete(a, 1, 1), np.delete(np.arange(6), [0, -1]), np.delete(np.arange(6), np.s_[::2]))
print(np.insert(a, 0, 9, axis=1), np.insert(a, 1, [7, 8], axis=1), np.insert([1, 2, 3], [0, 3], [8, 9]), np.insert([1, 2], 1, [5, 6]))
print(np.pad(a, ((0, 1), (2, 0))), np.pad([1, 2], 1, constant_values=(7, 8)))
for mode in ("edge", "reflect", "symmetric", "wrap"):
    print(np.pad([1, 2, 3], (4, 2), mode))
