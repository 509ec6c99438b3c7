import tensorflow as tf

for make in [lambda: tf.train.MomentumOptimizer(0.05, 0.9), lambda: tf.train.MomentumOptimizer(0.05, 0.9, use_nesterov=True),
             lambda: tf.train.RMSPropOptimizer(0.1, momentum=0.5), lambda: tf.train.RMSPropOptimizer(0.1, centered=True),
             lambda: tf.train.AdagradOptimizer(0.5), lambda: tf.train.AdadeltaOptimizer(10.0), lambda: tf.train.AdamOptimizer(0.1)]:
    with tf.Graph().as_default(), tf.Session() as sess:
        w = tf.Variable([1.0, -2.0], name="w")
        optimizer = make()
        step = optimizer.minimize(tf.reduce_sum(tf.square(w - 3.0)))
        sess.run(tf.global_variables_initializer())
        for _ in range(10):
            sess.run(step)
        print(step.name, sess.run(w), optimizer.get_slot_names(), [v.name for v in tf.global_variables()])
