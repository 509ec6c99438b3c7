import tensorflow as tf

w = tf.Variable([[0.5, -0.2], [0.1, 0.8]])


@tf.function
def cell(h, x):
    h = tf.tanh(tf.matmul(h, w) + x)
    if tf.reduce_sum(h) > 0:
        h = h * h
    return h


@tf.function
def loss_and_slope(xs):
    with tf.GradientTape() as tape:
        h = tf.zeros([1, 2])
        states = tf.TensorArray(tf.float32, size=4)
        for t in tf.range(4):
            h = cell(h, xs[t])
            states = states.write(t, h)
        loss = tf.reduce_sum(tf.square(states.stack() - 0.5))
    return loss, tape.gradient(loss, w)


for _ in range(2):
    loss, slope = loss_and_slope(tf.reshape(tf.sin(tf.range(8.0)), [4, 1, 2]))
    w.assign_sub(0.1 * slope)
    print(loss.numpy(), slope.numpy())
