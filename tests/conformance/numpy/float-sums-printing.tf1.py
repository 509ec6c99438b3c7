import numpy as np

# Each figure is printed in full, so a sum in another order shows in its last digits.
np.random.seed(1)
for dtype in (np.float32, np.float64):
    for count in (5, 8, 100, 129, 1000, 20001):
        values = np.random.rand(count).astype(dtype)
        print(values.sum(), values.mean(), values.var(), values[::2].sum(), values.cumsum()[-1])
    table = np.random.rand(300, 40).astype(dtype)
    print(table.sum(), table.T.sum(), table.sum(0)[:2].tolist(), table.sum(1)[:2].tolist(), table.T.mean(0)[:2].tolist())
    print(table.reshape(30, 10, 40).sum((0, 2))[:2].tolist(), table.reshape(30, 10, 40).sum((1, 2))[:2].tolist())
