import tensorflow as tf

base = tf.constant([1.0, 2.0])
total = sum(base * float(k) for k in range(8))
print(tf.Session().run(total))
