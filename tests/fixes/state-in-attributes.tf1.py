import numpy as np
import tensorflow as tf

class Filter:
    def __init__(self, n):
        self.obs = tf.placeholder(tf.float32, [n])
        self.mean = tf.constant(0.0)
        self.var = tf.constant(1.0)
        self.trace = []
        for k in range(n):
            gain = self.var / (self.var + 0.5)
            self.mean = self.mean + gain * (self.obs[k] - self.mean)
            self.var = (1 - gain) * self.var + 0.01
            self.trace.append(self.mean)
f = Filter(40)
with tf.Session() as s:
    print(s.run([f.mean, f.var, f.trace[5]], {f.obs: np.sin(np.arange(40))}))
