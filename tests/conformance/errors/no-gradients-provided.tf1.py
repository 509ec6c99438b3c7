import tensorflow as tf

w = tf.Variable([1.0, 2.0])
loss = tf.cast(tf.argmax(w), tf.float32)
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
