import tensorflow as tf

sess = tf.Session()
for step in range(12):
    banner = tf.constant("""step
    done""")
    print(sess.run(banner))
