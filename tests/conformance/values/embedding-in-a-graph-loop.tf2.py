import numpy as np
import tensorflow as tf


def train(turns):
    table = tf.Variable(np.ones((5, 2), "float32"))
    optimizer = tf.optimizers.Adam(0.1)

    @tf.function
    def step(ids):
        with tf.GradientTape() as tape:
            loss = 0.0
            for t in turns(20):
                loss += tf.reduce_sum(tf.square(tf.gather(table, ids[t])))
        optimizer.apply_gradients([(tape.gradient(loss, table), table)])

    for row in range(3):
        step(tf.constant([row] * 20))
    return table.numpy()[:, 0]


# Adam squares each turn's slices apart, but a While has added them up by then.
print(train(range))
print(train(tf.range))
