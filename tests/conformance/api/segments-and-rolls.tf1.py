import numpy as np
import tensorflow as tf

rows = tf.constant(np.arange(12.0).reshape(4, 3) % 5 - 2, tf.float32)
whole = tf.constant([[3, -1], [4, 1], [-5, 9]])
ids, loose = [0, 0, 2, 2], [2, -1, 0, 2]
sess = tf.Session()


def show(*tensors):
    for value in sess.run(tensors):
        print(value)


show(*[reduce(rows, ids) for reduce in (tf.segment_mean, tf.segment_max, tf.segment_min, tf.segment_prod)])
show(tf.segment_mean(whole, [0, 0, 1]), tf.unsorted_segment_max(whole, [2, 0, 2], 3))
show(tf.unsorted_segment_min(whole, [1, 1, 1], 2), tf.unsorted_segment_prod(rows, loose, 3))
show(tf.unsorted_segment_mean(rows, loose, 3), tf.unsorted_segment_sqrt_n(rows, loose, 3))
show(*tf.dynamic_partition(rows, [1, 0, 1, 1], 3), *tf.unique_with_counts([4, 1, 4, 4, 2]))
show(tf.roll(rows, 1, 0), tf.roll(rows, [-1, 5], [0, 1]), tf.reverse_sequence(rows, [3, 0, 2, 1], seq_axis=1))
show(tf.tensor_scatter_nd_sub(rows, [[1]], [[1.0, 2.0, 3.0]]), tf.tensor_scatter_nd_max(whole, [[0, 1]], [7]))

factor = tf.cholesky([[4.0, 2.0], [2.0, 3.0]])
show(tf.cholesky_solve(factor, [[1.0], [2.0]]), tf.matrix_triangular_solve(rows[:3], rows[1:], lower=False))
show(*tf.linalg.normalize(rows, axis=1), tf.nn.crelu(rows), tf.nn.relu_layer(rows, tf.ones([3, 2]), [1.0, -1.0]))
show(tf.math.polyval([2.0, -1.0, 3.0], rows), tf.math.reciprocal_no_nan(rows), tf.math.xlog1py(rows, tf.abs(rows)))
show(tf.losses.cosine_distance(rows, rows * 0.5, axis=1), tf.verify_tensor_all_finite(rows, "finite"))
show(tf.raw_ops.AddV2(x=rows, y=1.0, name="raw"), tf.raw_ops.MatMul(a=rows, b=rows, transpose_a=True))

coordinator = tf.train.Coordinator()
threads = tf.train.start_queue_runners(sess, coordinator)
coordinator.request_stop()
coordinator.join(threads)
print(coordinator.should_stop(), threads)
