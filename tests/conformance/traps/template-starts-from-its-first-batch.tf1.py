import numpy as np
import tensorflow as tf

def _net(x):
    mean = tf.get_variable("mean", initializer=tf.reduce_mean(x))
    return x - mean
net = tf.make_template("net", _net)
def apply(batch):
    out = net(batch)
    with tf.Session() as s:
        s.run(tf.global_variables_initializer())
        return s.run(out)
for k in range(15):
    print(apply(np.arange(3, dtype="float32") + k))
