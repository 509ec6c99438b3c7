import tensorflow as tf

base = tf.placeholder(tf.float32, [512, 512])
terms = [base * float(k) for k in range(50)]
total = tf.add_n(terms)

with tf.Session() as sess:
    ones = sess.run(tf.ones([512, 512]))
    print(sess.run(total, {base: ones})[0, 0])
