import numpy as np

rng = np.random.default_rng(0)
print(rng.random(), rng.random(2), rng.random(2, dtype=np.float32), rng.uniform(1, 2, 2), rng.integers(10), rng.integers(-5, 5, 4), rng.integers(1, 6, 3, endpoint=True))
print(rng.integers(2**50, size=2), rng.integers(0, 100, 5, dtype=np.uint8), rng.normal(size=3), rng.standard_normal((2, 2), dtype=np.float32))
print(rng.standard_normal(50000).sum(), rng.exponential(size=50000).sum(), rng.standard_normal(5000, np.float32).sum(), rng.integers(1000, size=3))
print(rng.permutation(6), rng.choice(10, 3), rng.choice(10, 4, replace=False), rng.choice(3, 4, p=[0.2, 0.3, 0.5]), rng.choice([[1, 2], [3, 4]], 1), rng.choice(20000, 2000, replace=False)[:3])
items = [1, 2, 3, 4]
rng.shuffle(items)
print(items, rng.binomial(10, 0.5, 3), rng.binomial(500, 0.4, 100).sum(), rng.poisson(20, 3), rng.gamma(2.0, size=2), rng.beta(2, 3), rng.multinomial(5, [0.5, 0.5]), rng.dirichlet([1, 2]))
print(np.random.default_rng(2**40 + 5).random(), np.random.default_rng([1, 2, 3, 4, 5]).random(), np.random.Generator(np.random.PCG64(3)).random())
