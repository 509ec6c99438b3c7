import sys
import tensorflow as tf
depth = int(sys.argv[1]) if len(sys.argv) > 1 else 60
@tf.function
def smooth(x):
    stages = []
    for d in range(depth):
        x = 0.5 * (x + tf.reverse(x, [0])) + 0.01 * x
        stages.append(x)
    return tf.reduce_mean(tf.stack(stages), 0) if stages else x
print(smooth(tf.constant([1.0, 2.0, 4.0])).numpy())
# args: 0
