import tensorflow as tf

x = tf.placeholder(tf.int32, [])
plain = tf.case([(x < 0, lambda: tf.constant(-1)), (x > 10, lambda: x * 2)], default=lambda: tf.constant(0))
strict = tf.case([(x < 5, lambda: x + 100), (x > 2, lambda: x + 200)], default=lambda: x, exclusive=True)

with tf.Session() as sess:
    print([sess.run(plain, {x: v}) for v in (-4, 5, 20)], sess.run(strict, {x: 1}), sess.run(strict, {x: 9}))
    try:
        sess.run(strict, {x: 3})
    except tf.errors.InvalidArgumentError:
        print("two were true")
