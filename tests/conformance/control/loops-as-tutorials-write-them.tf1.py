import numpy as np
import tensorflow as tf

x = tf.Variable(tf.ones([2, 2]))
steps = tf.placeholder(tf.int32)
_, powered = tf.while_loop(lambda i, m: tf.less(i, steps), lambda i, m: [tf.add(i, 1), tf.matmul(m, x)], [0, x])

sequence = tf.placeholder(tf.float32, [None, 3])
length = tf.shape(sequence)[0]
inputs = tf.TensorArray(tf.float32, size=length, name="inputs").unstack(sequence)

def step(t, state, outputs):
    state = tf.tanh(state + inputs.read(t))
    return t + 1, state, outputs.write(t, state)

with tf.name_scope("rnn"):
    _, final, outputs = tf.while_loop(lambda t, *_: t < length, step, (0, tf.zeros([3]), tf.TensorArray(tf.float32, length)))
stacked = outputs.stack()
sums = tf.map_fn(lambda row: tf.cast(tf.reduce_sum(row), tf.int32), np.arange(6.0).reshape(3, 2), dtype=tf.int32)
backwards = tf.scan(lambda a, v: 0.9 * a + v, sequence[:, 0], 0.0, reverse=True)
print(stacked.shape, final.name, sums.shape, backwards.shape, powered.shape)

with tf.Session() as sess:
    sess.run(x.initializer)
    feed = {sequence: [[1, 0, -1], [0.5, 0.5, 0.5]], steps: 3}
    print(sess.run([powered, stacked, sums, backwards], feed))
