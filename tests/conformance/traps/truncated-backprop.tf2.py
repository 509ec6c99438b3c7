import sys
import tensorflow as tf
every = int(sys.argv[1]) if len(sys.argv) > 1 else 0
w = tf.Variable(0.9)
@tf.function
def slope(h):
    with tf.GradientTape() as tape:
        for t in range(80):
            if every and t % every == 0:
                h = tf.stop_gradient(h)
            h = w * h + 0.1
    return tape.gradient(h, w)
print(slope(tf.constant(1.0)).numpy())
# args: 8
