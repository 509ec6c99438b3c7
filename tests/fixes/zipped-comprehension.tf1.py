import numpy as np
import tensorflow as tf

T = 60
outs = tf.unstack(tf.placeholder(tf.float32, [T, 2, 3], name="o"))
labels = tf.unstack(tf.placeholder(tf.int32, [T, 2], name="l"))
W = tf.Variable(np.eye(3), dtype=tf.float32)
logits = [tf.matmul(o, W) + 1 for o in outs]
losses = [tf.nn.sparse_softmax_cross_entropy_with_logits(logits=a, labels=b) for a, b in zip(logits, labels)]
loss = tf.reduce_mean(losses)
with tf.Session() as s:
    s.run(W.initializer)
    print(s.run(loss, {"o:0": np.sin(np.arange(T * 6)).reshape(T, 2, 3), "l:0": np.arange(T * 2).reshape(T, 2) % 3}))
