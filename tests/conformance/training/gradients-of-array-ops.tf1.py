import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 4])
left, right = tf.split(x, 2, axis=1)
results = [
    tf.concat([right, left * left], 1),
    tf.stack([left, right])[:, 1:, 0],
    tf.tile(tf.transpose(x), [1, 2]),
    tf.pad(tf.slice(x, [0, 1], [-1, 2]), [[1, 0], [0, 1]]),
    tf.reduce_max(x, 1),
    tf.reduce_prod(x, 0),
    tf.gather(x, [2, 0, 2], axis=1),
    tf.where(x > 0, x, tf.maximum(x, -0.5)),
    tf.nn.top_k(x, 2).values,
    tf.nn.l2_normalize(x, 1),
    tf.nn.moments(x, [0])[1],
]
slopes = [tf.gradients(tf.sin(result), x)[0] for result in results]
with tf.Session() as sess:
    for slope in sess.run(slopes, {x: np.cos(np.arange(8)).reshape(2, 4)}):
        print(np.round(slope, 4) + 0.0)
