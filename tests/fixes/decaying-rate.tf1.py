import tensorflow as tf

w = tf.Variable(5.0)
loss = tf.square(w - 1.0)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
rate = 0.2
for step in range(12):
    optimizer = tf.train.GradientDescentOptimizer(rate)
    sess.run(optimizer.minimize(loss))
    rate *= 0.9
print(sess.run(w))
