import tensorflow as tf

# Inputs: the check varies these.
grams = 250.0
party = 4

flour = tf.constant(grams, name="flour")
dough = flour * 2
guests = tf.placeholder(tf.float32, [], name="guests")
slice_each = dough / guests
print(dough)

with tf.Session() as sess:
    print(sess.run(dough))
