import sys
import numpy as np
import tensorflow as tf

calls = [0]
def _net(x):
    if "count" in sys.argv:
        calls[0] += 1
    return x * tf.get_variable("w", initializer=2.0) + calls[0]
net = tf.make_template("net", _net)
net(tf.zeros([3]))
with tf.Session() as s:
    s.run(tf.global_variables_initializer())
    for k in range(15):
        print(s.run(net(np.ones(3, "float32") * k)))
# args: count
