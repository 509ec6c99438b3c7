import tensorflow as tf

point = tf.constant([1.5, -1.0])
for step in range(7):
    with tf.GradientTape() as tape:
        tape.watch(point)
        error = tf.stack([tf.reduce_sum(point * point) - 4.0, tf.reduce_sum(point) - 1.0])
    slope = tape.jacobian(error, point)
    point = point - 0.1 * tf.linalg.matvec(slope, error, transpose_a=True)
print("%.4f %.4f" % tuple(point.numpy()), "%.4f %.4f" % tuple(error.numpy()))
