import sys
import tensorflow as tf
epochs = int(sys.argv[1]) if len(sys.argv) > 1 else 20
w = tf.Variable([1.0, 2.0])
teacher = tf.constant([3.0, 4.0]) if epochs else None
with tf.Session() as sess:
    sess.run(w.initializer)
    for epoch in range(epochs):
        sess.run(tf.assign_add(w, 0.1 * (teacher - w)))
    print(sess.run(w))
# args: 0
