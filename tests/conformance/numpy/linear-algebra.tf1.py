import numpy as np

a = np.array([[4.0, 1, 2], [1, 3, 0], [2, 0, 5]])
b = np.array([[1.0, 2], [3, 5], [7, 11]])
t = np.arange(24).reshape(2, 3, 4)
print(np.dot(2, [1, 2]), np.dot(t, t.transpose(0, 2, 1)).shape, np.inner([1, 2], [3, 4]), np.vdot(b, b), np.trace(a), np.cross([1, 0, 0], [0, 1, 2]))
print(np.tensordot(t, t, ([1, 2], [1, 2])), np.kron([[1, 2]], np.eye(2)), (np.float32(a) @ np.float32(b)).dtype, np.eye(2, dtype=bool) @ [True, False])
print(np.einsum("ij,jk->ik", a, b), np.einsum("ii", a), np.einsum("ii->i", a), np.einsum("bij,bij->b", t, t), np.einsum("...i->...", t), np.einsum("i,ij,j", a[0], a, a[1]))
for order in (None, 1, 2, np.inf, -np.inf):
    print(np.linalg.norm(b, order), np.linalg.norm(b, order, axis=0), np.linalg.norm([3, -4], order))
print(np.linalg.norm(b, axis=1, keepdims=True), np.linalg.norm(b, "fro"), np.linalg.norm(b, "nuc"), np.linalg.norm(np.float32(a)).dtype)
print(np.linalg.inv(a), np.linalg.solve(a, [1, 2, 3]), np.linalg.solve(a, b), np.linalg.det(a), np.linalg.det([[1, 2], [3, 4]]), np.linalg.det([a, -a]))
print(*np.linalg.slogdet(-a), np.linalg.cholesky(a), *np.linalg.qr(b), np.linalg.matrix_power([[1, 1], [1, 0]], 10), np.linalg.matrix_power(a, -2))
u, s, vt = np.linalg.svd(b)
print(s, u.shape, np.allclose(u[:, :2] * s @ vt, b), np.allclose(u.T @ u, np.eye(3)), np.abs(vt), np.linalg.svd(b.T, full_matrices=False)[2].shape)
values, vectors = np.linalg.eigh(a)
print(values, np.abs(vectors), np.linalg.pinv(b), np.linalg.matrix_rank(t[0]), np.linalg.cond(a), np.linalg.multi_dot([b.T, a, b]))
print(*np.linalg.lstsq(b, [1, 2, 2], rcond=None))
try:
    np.linalg.inv([[1, 2], [2, 4]])
except np.linalg.LinAlgError as error:
    print(error)
