import sys
import tensorflow as tf
width = int(sys.argv[1]) if len(sys.argv) > 1 else 1
@tf.function
def moving_average(x):
    return tf.stack([tf.reduce_mean(x[t:t + width]) for t in range(64)])
print(moving_average(tf.range(64.0)).numpy()[-4:])
# args: 5
# must be fixed
