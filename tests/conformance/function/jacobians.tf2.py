import tensorflow as tf

w = tf.Variable([[0.1, 0.2, 0.3], [0.4, -0.5, 0.6]])
unused = tf.Variable(1.0)


def derivatives(x):
    with tf.GradientTape(persistent=True) as tape:
        tape.watch(x)
        hidden = tf.nn.softmax(tf.nn.bias_add(x @ w, [0.1, 0.2, 0.3]))
        y = tf.concat([hidden[:, :1] * x, tf.reduce_sum(tf.transpose(hidden**2), 0)[:, None]], 1)
    return tape.jacobian(y, [w, unused]), tape.batch_jacobian(y, x)


x = tf.constant([[1.0, 2.0], [0.5, -1.0]])
for compute in derivatives, tf.function(derivatives):
    (of_w, of_unused), of_x = compute(x)
    print(of_w.shape, of_unused, of_x.shape)
    print(["%.4f" % abs(v) for v in tf.reshape(of_w, [-1])], ["%.4f" % abs(v) for v in tf.reshape(of_x, [-1])])

v = tf.Variable([1.0, 2.0])
with tf.GradientTape() as third:
    with tf.GradientTape() as second:
        with tf.GradientTape() as first:
            loss = v[0] ** 3 * v[1] + tf.gather(v, 1) ** 2
        slope = tf.convert_to_tensor(first.gradient(loss, v))
    hessian = second.jacobian(slope, v)
print(hessian, tf.convert_to_tensor(third.gradient(hessian, v)))

with tf.GradientTape(persistent=True) as tape:
    y = v * v
print(tape.jacobian(y, v, experimental_use_pfor=False))
