import numpy as np
import tensorflow as tf

T = 50
r = tf.placeholder(tf.float32, [T])
returns = []
R = 0.
for t in reversed(range(T)):
    R = r[t] + 0.9 * R
    returns.insert(0, R)
returns = tf.stack(returns)
print(tf.Session().run(returns, {r: np.cos(np.arange(T))})[:4])
