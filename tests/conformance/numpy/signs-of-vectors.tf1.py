import numpy as np

random = np.random.RandomState(1)
for size in 1, 2, 3, 5, 8:
    a = random.randn(size, size)
    for matrix, triangle in (a @ a.T, "L"), (a, "L"), (a, "U"):
        values, vectors = np.linalg.eigh(matrix, triangle)
        print(*np.round(values, 4), "|", *np.round(vectors[0], 4))

for size in 3, 8, 30:
    variances = np.diag(random.randint(1, 4, size))
    print(*np.round(random.multivariate_normal(np.zeros(size), variances), 4))

alike = np.eye(4) * 0.5 + 0.5
print(np.random.default_rng(0).multivariate_normal(np.zeros(4), alike, method="cholesky"))
print(np.random.default_rng(0).multivariate_normal([0, 1], [[2, 1], [1, 3]], method="eigh"))
print(np.random.default_rng().multivariate_normal(np.zeros(4), alike, 3).shape)
