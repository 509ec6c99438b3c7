import tensorflow as tf

total = tf.reduce_sum(tf.range(5))
if total > 3:
    print(int(total))
