import numpy as np

v = np.array([3.0, -1, np.nan, 2, -np.inf, 0])
m = np.array([[3, 1, 2], [0, 8, -7]])
print(np.sort(v), v.argsort(), np.sort(m), np.sort(m, 0), np.sort(m, None), np.argsort(-m, axis=1)[:, :2], np.argsort([1, 0, 1, 0], kind="stable"))
m[1].sort()
print(m, np.partition([5, 1, 4, 2], 1)[1], sorted(np.argpartition([5, 1, 4, 2], -2)[-2:].tolist()), np.lexsort(([3, 2, 1], [0, 1, 0])))
print(np.searchsorted([1, 2, 2, 5], 2), np.searchsorted([1, 2, 2, 5], [2, 2.5, 9], side="right"), np.array([0.2, 0.7]).searchsorted(0.5))
print(np.unique([3, 1, 3, 2, 1, 3], return_index=True, return_inverse=True, return_counts=True), np.unique([]), np.unique([np.nan, 1, np.nan]))
print(np.unique([[1, 0], [0, 1], [1, 0]], axis=0), np.unique(m), np.isin(m, [0, 1, 99]), np.isin([1], []), np.isin([1, 2], [2], invert=True))
print(np.union1d([1, 3], [2, 3]), np.intersect1d([1, 3, 3], [2, 3]), np.setdiff1d(np.arange(5), [1, 3]), np.setxor1d([1, 3], [2, 3]))
