# Products at sizes around each edge of the kernel's tiles and blocks. The elements are small
# integers, so every order of summing gives the same bits.
import numpy as np
import tensorflow as tf

rng = np.random.RandomState(1)


def draw(shape, dtype):
    return tf.constant(rng.randint(-3, 4, shape).astype(dtype))


def digest(tensor):
    values = tensor.numpy().astype("float64").ravel()
    return int((values * (np.arange(values.size) % 101 + 1)).sum())


SIZES = [
    (1, 1, 1), (1, 7, 1), (1, 37, 23), (23, 37, 1), (1, 4, 4), (2, 1, 2), (2, 3, 5), (3, 9, 7), (4, 8, 8),
    (5, 2, 9), (16, 64, 64), (17, 33, 31), (63, 5, 65), (65, 255, 12), (6, 257, 10), (7, 600, 133),
    (130, 3, 1100), (259, 270, 70), (300, 9, 64), (0, 3, 4), (3, 0, 4), (3, 4, 0), (1, 0, 1),
]  # fmt: skip
for dtype in "float32", "float64", "int32":
    for rows, depth, columns in SIZES[:13] if dtype == "int32" else SIZES:
        digests = []
        for flip_a in False, True:
            for flip_b in False, True:
                a = draw((depth, rows) if flip_a else (rows, depth), dtype)
                b = draw((columns, depth) if flip_b else (depth, columns), dtype)
                digests.append(digest(tf.matmul(a, b, flip_a, flip_b)))
        print(dtype, rows, depth, columns, digests)

for left, right in [
    ((3, 5, 7), (7, 9)), ((5, 7), (3, 7, 9)), ((2, 1, 33, 20), (3, 20, 17)), ((4, 1, 6), (4, 6, 1)),
    ((0, 2, 3), (3, 4)), ((2, 2, 0), (2, 0, 3)),
]:  # fmt: skip
    a, b = draw(left, "float32"), draw(right, "float32")
    product = tf.matmul(a, b)
    flipped = tf.matmul(tf.linalg.matrix_transpose(a), tf.linalg.matrix_transpose(b), True, True)
    print(product.shape, digest(product), digest(flipped))

# What is not finite reaches its own row or column, and no other.
for rows, depth, columns in (5, 3, 9), (21, 300, 19), (1, 9, 6), (6, 9, 1):
    for special in np.nan, np.inf, -np.inf:
        a = rng.randint(1, 4, (rows, depth)).astype("float32")
        b = rng.randint(1, 4, (depth, columns)).astype("float32")
        a[0, -1] = special
        first = tf.matmul(a, b).numpy()
        a[0, -1], b[0, -1] = 0, special
        second = tf.matmul(a, b).numpy()
        print([(int(np.isnan(c).sum()), int((c == special).sum())) for c in (first, second)])

tiny = tf.fill([32, 32], 1e-21)
print(np.count_nonzero(tf.matmul(tiny, tiny).numpy()))
