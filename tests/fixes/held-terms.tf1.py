import tensorflow as tf

base = tf.fill([1024, 1024], 0.5)
total = tf.add_n([base * float(k) for k in range(17)])
print(tf.Session().run(total)[0, 0])
