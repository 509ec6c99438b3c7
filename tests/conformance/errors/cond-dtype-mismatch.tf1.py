import tensorflow as tf

flag = tf.placeholder(tf.bool, [])
result = tf.cond(flag, lambda: tf.constant(1), lambda: tf.constant(1.0))
