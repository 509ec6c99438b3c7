import numpy as np
import tensorflow as tf

print(tf.sort([3.0, np.nan, 1.0, 2.0]).numpy(), tf.argsort([3.0, np.nan, 1.0, 2.0]).numpy())
random = np.random.RandomState(0)
for size in 2, 3, 5, 8, 16, 17, 40, 150:
    for dtype in np.float32, np.float64:
        rows = random.randint(0, size, (3, size)).astype(dtype)
        for row, count in zip(rows, (1, 2, size // 2)):
            row[random.randint(0, size, count)] = np.nan
        print(size, *tf.argsort(rows).numpy().tolist())
        print(size, *tf.argsort(rows, direction="DESCENDING").numpy().tolist())
        # For k = 1, a NaN past a row's last whole vector register counts as the build has it.
        for k in sorted({1, 2, size // 2, size - 1} - ({1} if size % 8 else set())):
            print(size, k, *tf.math.top_k(rows, k).indices.numpy().tolist())
