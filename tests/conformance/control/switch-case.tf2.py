import tensorflow as tf

branches = [lambda: tf.constant(17), lambda: tf.constant(31)]
print([int(tf.switch_case(tf.constant(i), branches, default=lambda: tf.constant(-1))) for i in (0, 1, 5)])
print([int(tf.switch_case(tf.constant(i), dict(enumerate(branches)))) for i in (0, 1, -2)])
print(tf.case([(tf.constant(False), branches[0]), (tf.constant(True), branches[1])]).numpy())
print(tf.while_loop(lambda i: i < 10, lambda i: (i + 3,), [tf.constant(0)]))
print(tf.while_loop(lambda i, x: i < 10, lambda i, x: [i + 1, x * 2], [0, 1.0], maximum_iterations=3))
print(tf.cond(tf.constant(2) > 1, lambda: [tf.constant(1)], lambda: [tf.constant(0)]))
