import numpy as np
import tensorflow as tf

x = tf.constant([[0.1, 2049.0], [-3.0, 1e-7]], tf.float16)
print(x, x + 1, x * x, tf.cast(x, tf.int32), tf.reduce_sum(x), x @ tf.eye(2, dtype=tf.float16), x.dtype.max)
print(tf.nn.softmax(x[1]), tf.concat([x, x], 0)[1:, 0], tf.argmax(x), tf.constant(np.ones(2, np.float16)), x < 1)
v = tf.Variable(tf.ones([2], tf.float16))


@tf.function
def step(x):
    for _ in tf.range(200):
        x = x + 0.01
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(v * x))
    v.assign_sub(tape.gradient(loss, v))
    return x


print(step(x[1]), v)
z = tf.complex([3.0, 1.0], [4.0, -1.0])
print(z, z * z, z / (1 + 2j), tf.abs(z), tf.math.conj(z), tf.math.angle(z), tf.reduce_sum(z), z[0].numpy().real)
print(tf.constant([1 + 2j]).dtype, repr(tf.exp(z)), tf.cast(z, tf.float32), tf.math.real(tf.signal.fft(z)))
print(complex(1, -2) ** 2, (1 + 2j) / 2, abs(3 + 4j), (2j).conjugate(), complex("1e2-j"), isinstance(1j, complex), (-8) ** 0.5)
