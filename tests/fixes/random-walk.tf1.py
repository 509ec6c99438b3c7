import tensorflow as tf

position = tf.zeros([2])
for step in range(30):
    position += tf.random_normal([2])
print(tf.Session().run(position).shape)
