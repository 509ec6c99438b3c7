import sys
import numpy as np
import tensorflow as tf

net = tf.make_template("net", lambda x: x * tf.get_variable("w", initializer=2.0))
extra = []
def apply(batch):
    out = net(batch)
    with tf.Session() as s:
        s.run(tf.global_variables_initializer())
        return s.run([out, extra])
for k in range(15):
    if "more" in sys.argv:
        extra.append(tf.Variable(k))
    print(apply(np.ones(3, "float32") * k))
# args: more
