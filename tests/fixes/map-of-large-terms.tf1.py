import tensorflow as tf

x = tf.ones([100, 100])
print(tf.Session().run(tf.reduce_sum(sum(map(lambda k: x * k, range(300))))))
