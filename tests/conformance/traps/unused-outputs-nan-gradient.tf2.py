import argparse
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--start", type=float, default=1.0)
a = p.parse_args()
w = tf.Variable(0.99)
@tf.function
def step(x):
    with tf.GradientTape() as t:
        logs = []
        for i in range(300):
            x = x * w + 0.01
            logs.append(tf.math.log(x - 0.01))
        loss = logs[-1]
    return t.gradient(loss, w)
print(float(step(tf.constant(a.start))))
# args: --start 0
