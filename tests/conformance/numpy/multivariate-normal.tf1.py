import numpy as np

np.random.seed(0)
for cov in ([[1, 0], [0, 1]], [[1, 0], [0, 4]], [[4, 0], [0, 1]], [[1, 0.75], [0.75, 1]], [[2, -1], [-1, 3]], [[3, 1], [1, 2]], [[3, -1], [-1, 2]], np.eye(3), [[4.0, 1, 2], [1, 3, 0], [2, 0, 5]]):
    print(np.random.multivariate_normal(np.arange(len(cov)), cov, 2))
