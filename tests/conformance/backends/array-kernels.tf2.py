# Kernels that move and reduce elements, on awkward axes, dtypes and sizes.
import numpy as np
import tensorflow as tf


def show(*tensors):
    for tensor in tensors:
        print(tensor.shape, tensor.numpy().tolist())


cube = tf.reshape(tf.range(24), [2, 3, 4])
words = tf.constant([["a", "b"], ["c", "d"]])
empty = tf.zeros([0, 3])

show(tf.transpose(cube, [2, 0, 1]), tf.reverse(cube, [0, -1]), cube[::-1, 1:, ::-2], cube[..., -1, None])
show(tf.tile(cube[:, :1, :2], [1, 2, 2]), tf.stack([cube[0], cube[1]], -1), *tf.split(cube, [1, -1], 2))
show(*[tf.pad(cube[0], [[1, 0], [2, 1]], mode) for mode in ("CONSTANT", "REFLECT", "SYMMETRIC")])
show(tf.gather(cube, [[2, 0], [1, 1]], axis=2, batch_dims=1), tf.gather_nd(cube, [[1, 2], [0, 0]]))
show(tf.scatter_nd([[1], [1], [3]], [1.0, 2.0, 4.0], [5]), tf.one_hot([[0, 2], [5, 1]], 3, axis=1))
show(tf.tensor_scatter_nd_add(cube[0], [[0, 1], [0, 1]], [10, 20]), tf.where(cube[0] % 5 == 0))
show(tf.transpose(words), tf.concat([words, words + "!"], 1), tf.gather(words, [1]), words == "c")
show(tf.concat([empty, tf.ones([1, 3])], 0), tf.reduce_sum(empty, 0), tf.transpose(empty))
show(tf.matmul(tf.transpose(empty), empty), tf.reduce_all(empty > 0), tf.reduce_prod(empty, 0))
show(tf.reduce_sum(cube, [0, 2]), tf.reduce_min(cube, 1, keepdims=True), tf.reduce_mean(cube, [1]))
show(tf.cumsum(cube, 1, exclusive=True, reverse=True), tf.math.cumprod([1.0, 2.0, 3.0], exclusive=True))
show(tf.argmin(cube % 5, 1), *tf.math.top_k([[1, 3, 3, 2], [4, 0, 9, 9]], 3), *tf.unique([3, 1, 3, 2]))
show(tf.math.unsorted_segment_sum(cube[0], [2, -1, 2], 3), tf.math.segment_sum(cube[0], [0, 0, 2]))
show(tf.linalg.band_part(cube, 1, 0), tf.linalg.diag([1, 2], k=1), tf.linalg.diag_part(cube))
show(tf.matmul(cube, cube[:1], transpose_b=True), tf.einsum("bij,bkj->ki", cube, cube))
show(tf.einsum("ii->i", cube[0, :, :3]), tf.einsum("...j,j", cube, cube[0, 0]))
show(tf.cast([-1.7, 2.9, 300.0], tf.int32), tf.constant([200, 3], tf.uint8) * 2, tf.range(5, -4, -4))

matrix = tf.constant([[4.0, 1.0, 0.5], [1.0, 3.0, 0.0], [0.5, 0.0, 2.0]])
show(tf.linalg.inv(matrix), tf.linalg.det(matrix[::-1]), tf.linalg.cholesky(matrix))
show(tf.linalg.solve(matrix[::-1], tf.ones([3, 2])))

images = tf.constant(np.sin(np.arange(60.0)).reshape(1, 5, 4, 3), tf.float32)
kernel = tf.constant(np.cos(np.arange(36.0)).reshape(3, 2, 3, 2), tf.float32)
layers = [
    lambda: tf.nn.conv2d(images, kernel, [1, 2, 1, 1], "SAME"),
    lambda: tf.nn.conv2d(images, kernel, 1, "VALID"),
    lambda: tf.nn.max_pool2d(images, 2, 2, "SAME"),
    lambda: tf.nn.avg_pool2d(images, 3, 2, "SAME"),
    lambda: tf.nn.log_softmax(images[0, 0]),
]
for layer in layers:
    with tf.GradientTape() as tape:
        tape.watch([images, kernel])
        output = layer()
        loss = tf.reduce_sum(output * output)
    gradients = [each for each in tape.gradient(loss, [images, kernel]) if each is not None]
    show(loss, *[tf.reduce_sum(tf.abs(each), [1, 2, 3]) for each in gradients])
show(tf.nn.depthwise_conv2d(images, kernel, [1, 1, 1, 1], "VALID")[0, 1, 1])
show(tf.nn.conv2d(images, kernel, 1, "VALID", dilations=2)[0, 0])
show(tf.nn.local_response_normalization(images, 1)[0, 2, 2])
show(tf.image.resize(images, [3, 7])[0, 1, :, 0], tf.image.resize(images, [3, 7], "nearest")[0, 1, :, 0])
