import tensorflow as tf

flour = tf.constant(250.0, name="flour")
dough = flour * 2
guests = tf.placeholder(tf.float32, [], name="guests")
slice_each = dough / guests
print(dough)

with tf.Session() as sess:
    print(sess.run(slice_each, feed_dict={guests: 4}))
