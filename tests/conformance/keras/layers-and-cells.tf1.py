import os
os.environ["TF_USE_LEGACY_KERAS"] = "1"
import numpy as np
import tensorflow as tf

tf.set_random_seed(1)
x = tf.placeholder(tf.float32, [None, 4, 4, 1])
is_training = tf.placeholder(tf.bool, [])
net = tf.layers.conv2d(x, 2, 3, padding="same", activation=tf.nn.relu, kernel_regularizer=tf.keras.regularizers.l2(0.1))
net = tf.layers.batch_normalization(net, training=is_training)
net = tf.layers.max_pooling2d(net, 2, 2)
head = tf.layers.Dense(3, name="head")
scores = head(tf.layers.flatten(net))
with tf.variable_scope("twice", reuse=tf.AUTO_REUSE):
    shared = [tf.layers.dense(scores, 2, name="shared") for _ in range(2)]
cell = tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.LSTMCell(2), tf.nn.rnn_cell.GRUCell(2)])
outputs, _ = tf.nn.dynamic_rnn(cell, tf.stack(shared, 1), dtype=tf.float32)
print([v.name for v in tf.global_variables()])
print([v.name for v in head.trainable_weights], len(cell.weights), len(tf.get_collection(tf.GraphKeys.UPDATE_OPS)))
with tf.Session() as sess:
    for v in tf.global_variables():
        v.load(np.cos(np.arange(v.shape.num_elements())).reshape(v.shape.as_list()) ** 2 * 0.5, sess)
    feed = {x: np.sin(np.arange(32)).reshape(2, 4, 4, 1), is_training: True}
    print(sess.run(outputs, feed).round(3), "%.3f" % sess.run(tf.losses.get_regularization_loss()))
    sess.run(tf.get_collection(tf.GraphKeys.UPDATE_OPS), feed)
    print(sess.run(scores, {**feed, is_training: False}).round(3))
