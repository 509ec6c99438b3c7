import numpy as np
import tensorflow as tf

OPTIMIZERS = {
    "descent": lambda: tf.train.GradientDescentOptimizer(0.1),
    "momentum": lambda: tf.train.MomentumOptimizer(0.05, 0.9, use_nesterov=True),
    "adagrad": lambda: tf.train.AdagradOptimizer(0.1),
    "adadelta": lambda: tf.train.AdadeltaOptimizer(1.0, epsilon=0.01),
    "rmsprop": lambda: tf.train.RMSPropOptimizer(0.1, momentum=0.5),
    "centered": lambda: tf.train.RMSPropOptimizer(0.1, momentum=0.5, centered=True),
    "adam": lambda: tf.train.AdamOptimizer(0.1),
}
ids = tf.placeholder(tf.int32, [3])


def unrolled(table):
    return tf.reduce_sum(tf.square(tf.nn.embedding_lookup(table, ids)))


def looped(table):
    body = lambda t, total: (t + 1, total + tf.reduce_sum(tf.square(tf.gather(table, ids[t]))))
    return tf.while_loop(lambda t, total: t < 3, body, (0, 0.0))[1]


tables, steps = {}, []
for name, make in OPTIMIZERS.items():
    for resource in False, True:
        for loss_of in unrolled, looped:
            table = tf.Variable(np.arange(1, 9, dtype="float32").reshape(4, 2), use_resource=resource)
            optimizer = make()
            (grad, _), = optimizer.compute_gradients(loss_of(table), [table])
            (grad,), _ = tf.clip_by_global_norm([grad], 12.0)
            steps.append(optimizer.apply_gradients([(grad, table)]))
            tables[name, resource, loss_of.__name__] = table

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for batch in [0, 1, 0], [1, 1, 3], [3, 3, 3]:
        sess.run(steps, {ids: batch})
    for key, table in tables.items():
        print(*key, sess.run(table)[:, 1])

    fetched = sess.run({"grad": grad}, {ids: [2, 2, 1]})["grad"]
    print(fetched.indices, sess.run(tf.convert_to_tensor(grad), {grad: fetched})[:, 1])
    with tf.control_dependencies([grad]):
        print(sess.run(tf.constant(1), {ids: [0, 0, 0]}))

bounded = tf.Variable(np.ones((4, 2), "float32"), constraint=tf.nn.relu)
tf.train.AdamOptimizer().minimize(unrolled(bounded), var_list=[bounded])
