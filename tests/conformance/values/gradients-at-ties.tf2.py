import numpy as np
import tensorflow as tf

inf = np.inf
ROWS = [[0, 0, 0, 0], [2, 2, 1, 1], [0, 3, 2, 3], [0, 0, 2, -1], [inf, 1, inf, 0], [-inf, 1, 2, -inf]]
ids = [0, 0, 1, 1]
image = lambda x: tf.reshape(x, [1, 2, 2, 1])
FUNCTIONS = {
    "sum": tf.reduce_sum,
    "mean": tf.reduce_mean,
    "prod": tf.reduce_prod,
    "max": tf.reduce_max,
    "min": tf.reduce_min,
    "logsumexp": tf.reduce_logsumexp,
    "std": tf.math.reduce_std,
    "variance": tf.math.reduce_variance,
    "cumsum": tf.cumsum,
    "cumprod": tf.math.cumprod,
    "exclusive cumprod": lambda x: tf.math.cumprod(x, exclusive=True, reverse=True),
    "norm": tf.norm,
    "norm 1": lambda x: tf.norm(x, 1),
    "norm inf": lambda x: tf.norm(x, inf),
    "l2_normalize": tf.math.l2_normalize,
    "l2_loss": tf.nn.l2_loss,
    "clip_by_norm": lambda x: tf.clip_by_norm(x, 1.0),
    "clip_by_global_norm": lambda x: tf.clip_by_global_norm([x], 1.0)[0][0],
    "moments": lambda x: tf.nn.moments(x, [0])[1],
    "softmax": lambda x: tf.nn.softmax(x)[1],
    "log_softmax": tf.nn.log_softmax,
    "cross entropy": lambda x: tf.nn.softmax_cross_entropy_with_logits([[0.0, 1, 0, 0]], [x]),
    "sparse cross entropy": lambda x: tf.nn.sparse_softmax_cross_entropy_with_logits([1], [x]),
    "top_k": lambda x: tf.math.top_k(x, 1).values,
    "sort": lambda x: tf.sort(x)[:3],
    "segment_max": lambda x: tf.math.segment_max(x, ids),
    "segment_min": lambda x: tf.math.segment_min(x, ids),
    "segment_mean": lambda x: tf.math.segment_mean(x, ids),
    "unsorted_segment_max": lambda x: tf.math.unsorted_segment_max(x, [0, -1, 2, 2], 3),
    "unsorted_segment_min": lambda x: tf.math.unsorted_segment_min(x, ids, 2),
    "unsorted_segment_sum": lambda x: tf.math.unsorted_segment_sum(x, [0, -1, 2, 2], 3),
    "max_pool": lambda x: tf.nn.max_pool2d(image(x), 2, 1, "SAME"),
    "avg_pool": lambda x: tf.nn.avg_pool2d(image(x), 2, 1, "SAME"),
    "matmul": lambda x: tf.matmul(x[None], x[:, None]),
    "scatter": lambda x: tf.tensor_scatter_nd_update(x, [[1], [1]], x[2:]),
    "stitch": lambda x: tf.dynamic_stitch([[0, 1], [1, 0]], [x[:2], x[2:]]),
    "pad": lambda x: tf.pad(x[1:], [[1, 2]], constant_values=x[0]),
    "distances": lambda x: tf.sqrt(tf.square(x[:, None] - x))[0, 1],
}

for name, function in FUNCTIONS.items():
    for row in ROWS:
        x = tf.constant(row, tf.float32)
        with tf.GradientTape(persistent=True) as tape:
            tape.watch(x)
            y = function(x)
        grads = [tape.gradient(y, x, tf.fill(y.shape, seed)) for seed in (0.0, 1.0, inf)]
        print(name, *[" ".join("%.4g" % (g + 0) for g in tf.convert_to_tensor(grad).numpy()) for grad in grads], sep=" | ")
