import tensorflow as tf

training = tf.placeholder(tf.bool)
x = tf.placeholder(tf.float32, [None])
average = tf.Variable(0.0)

def update():
    with tf.control_dependencies([tf.assign(average, 0.5 * average + 0.5 * tf.reduce_mean(x))]):
        return tf.identity(x)

y = tf.cond(training, update, lambda: x - average)
maybe = tf.cond(training, lambda: tf.assign(average, 0.0).op, tf.no_op)
with tf.control_dependencies([tf.Assert(tf.reduce_min(x) >= 0, [x])]):
    root = tf.sqrt(x)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(y, {x: [2, 6], training: True}), sess.run(y, {x: [2, 6], training: False}))
    print(sess.run(maybe, {training: False}), sess.run(average), sess.run(maybe, {training: True}), sess.run(average))
    print(sess.run(root, {x: [4, 9]}))
    try:
        sess.run(root, {x: [-1]})
    except tf.errors.InvalidArgumentError:
        print("negative")
