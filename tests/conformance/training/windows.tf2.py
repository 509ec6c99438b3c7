# Convolutions and pools with their gradients, over odd sizes, strides, dilations and paddings.
# The elements are small integers, so every order of summing gives the same bits.
import numpy as np
import tensorflow as tf

rng = np.random.RandomState(2)


def draw(shape, dtype):
    return tf.constant(rng.randint(-3, 4, shape).astype(dtype))


def digest(tensor):
    values = np.round(tensor.numpy().astype("float64").ravel() * 720)
    return int((values * (np.arange(values.size) % 101 + 1)).sum())


def show(function, *inputs):
    with tf.GradientTape() as tape:
        tape.watch(inputs)
        output = function(*inputs)
    gradients = tape.gradient(output, inputs, draw(output.shape, output.dtype.name))
    print(output.shape, digest(output), [digest(each) for each in gradients])


EXPLICIT = [[0, 0], [2, 0], [1, 3], [0, 0]]
for dtype in "float32", "float64":
    for images, kernel, strides, padding, dilations in [
        ((1, 1, 1, 1), (1, 1, 1, 1), 1, "VALID", 1),
        ((2, 5, 7, 1), (3, 3, 1, 5), 1, "SAME", 1),
        ((3, 9, 8, 3), (2, 4, 3, 9), 1, "SAME", 1),
        ((2, 11, 10, 4), (3, 3, 4, 8), 2, "VALID", 1),
        ((2, 11, 10, 5), (3, 2, 5, 17), [3, 2], "SAME", 1),
        ((2, 9, 9, 8), (1, 1, 8, 16), 4, "SAME", 1),
        ((1, 2, 3, 2), (5, 7, 2, 3), 1, "SAME", 1),
        ((2, 6, 5, 3), (3, 3, 3, 4), [1, 2], EXPLICIT, 1),
        ((2, 12, 11, 3), (3, 2, 3, 6), 1, "SAME", [2, 3]),
        ((2, 12, 11, 8), (2, 3, 8, 8), 1, "VALID", [3, 2]),
        ((2, 4, 4, 37), (3, 3, 37, 70), 1, "SAME", 1),
        ((1, 1, 9, 260), (1, 1, 260, 64), 1, "VALID", 1),
        ((7, 30, 31, 19), (3, 3, 19, 2), 1, "SAME", 1),
        ((0, 4, 4, 2), (3, 3, 2, 3), 1, "SAME", 1),
    ]:
        x, k = draw(images, dtype), draw(kernel, dtype)
        if dilations == 1:
            show(lambda x, k: tf.nn.conv2d(x, k, strides, padding), x, k)
        else:  # TensorFlow has no gradient for these on a CPU.
            print(digest(tf.nn.conv2d(x, k, strides, padding, dilations=dilations)))
    for channels, multiplier, stride, padding in (1, 1, 1, "SAME"), (6, 1, 2, "SAME"), (3, 2, 1, "VALID"):
        show(
            lambda x, k: tf.nn.depthwise_conv2d(x, k, [1, stride, stride, 1], padding),
            draw((2, 7, 9, channels), dtype),
            draw((3, 2, channels, multiplier), dtype),
        )
    for images, size, strides, padding in [
        ((2, 6, 6, 8), 2, 2, "VALID"),
        ((2, 7, 9, 5), 3, 1, "SAME"),
        ((3, 7, 12, 1), [2, 3], [1, 2], "SAME"),
        ((1, 9, 14, 7), 2, 3, "VALID"),
        ((1, 2, 3, 4), 5, 1, "SAME"),
        ((2, 4, 1, 6), [3, 1], 1, "VALID"),
    ]:
        for pool in tf.nn.max_pool2d, tf.nn.avg_pool2d:
            show(lambda x: pool(x, size, strides, padding), draw(images, dtype))

print(tf.nn.max_pool2d(tf.zeros([0, 4, 4, 3]), 2, 2, "VALID").shape)

for special in np.nan, np.inf:
    x = np.ones((2, 9, 9, 5), "float32")
    x[1, 0, 8, 4] = special
    kernel = tf.ones([3, 3, 5, 11])
    y = tf.nn.conv2d(x, kernel, 1, "SAME")
    back = tf.nn.conv2d_transpose(y, kernel, x.shape, 1, "SAME")
    print([int((~np.isfinite(each.numpy())).sum()) for each in (y, back)])
