import sys
import tensorflow as tf
x = tf.constant(0.3)
y = x
for i in range(40):
    y = y + 0.01 * tf.sin(y)
slope = tf.gradients(y, x)[0]
target = tf.gradients(slope, x)[0] if "curvature" in sys.argv else slope
print(tf.Session().run(target))
# args: curvature
