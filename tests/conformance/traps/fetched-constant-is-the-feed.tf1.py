import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--noise", type=float, default=0.0)
a = p.parse_args()
history = []
state = np.zeros(4, np.float32)
with tf.Session() as sess:
    for step in range(40):
        obs = tf.convert_to_tensor(state)
        o, total = sess.run([obs, tf.reduce_sum(obs)])
        history.append(o)
        state += a.noise
print(np.sum(history))
# args: --noise 1
