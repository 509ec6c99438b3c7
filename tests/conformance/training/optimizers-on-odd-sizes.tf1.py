# Each update runs on whole vectors and then on what is left, for whole variables and for rows.
import numpy as np
import tensorflow as tf

rng = np.random.RandomState(4)
start, target = rng.randn(2, 3, 7)
train = tf.train
for dtype in "float32", "float64":
    for make in [
        lambda: train.GradientDescentOptimizer(0.1),
        lambda: train.MomentumOptimizer(0.1, 0.9),
        lambda: train.MomentumOptimizer(0.1, 0.9, use_nesterov=True),
        lambda: train.AdamOptimizer(0.1),
        lambda: train.RMSPropOptimizer(0.1, momentum=0.5),
        lambda: train.RMSPropOptimizer(0.1, centered=True),
        lambda: train.AdagradOptimizer(0.1),
        lambda: train.AdadeltaOptimizer(1.0, epsilon=0.01),
    ]:
        with tf.Graph().as_default(), tf.Session() as sess:
            whole, rows = (tf.Variable(start.astype(dtype)) for _ in range(2))
            empty = tf.Variable(np.zeros((0, 4), dtype))
            loss = tf.reduce_sum((whole - target) ** 2) + tf.reduce_sum(empty)
            loss += tf.reduce_sum((tf.gather(rows, [2, 0]) - target[:2]) ** 2)
            step = make().minimize(loss)
            sess.run(tf.global_variables_initializer())
            for _ in range(3):
                sess.run(step)
            print([float(each.ravel() @ np.arange(1, 22)) for each in sess.run([whole, rows])])
