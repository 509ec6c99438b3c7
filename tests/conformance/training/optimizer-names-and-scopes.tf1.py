import tensorflow as tf

with tf.variable_scope("generator"):
    g = tf.get_variable("w", initializer=[1.0, 2.0])
with tf.name_scope("critic"):
    c = tf.Variable([0.5, 0.5], name="w")
step = tf.Variable(0, trainable=False, name="global_step")
score = tf.reduce_sum(g * c)
with tf.name_scope("train"):
    train_g = tf.train.AdamOptimizer(0.1, beta1=0.5).minimize(-score, var_list=[g], global_step=step)
with tf.variable_scope("other"):
    train_c = tf.train.RMSPropOptimizer(0.01).minimize(score, var_list=tf.trainable_variables("critic"))
again = tf.train.AdamOptimizer().minimize(score)
rate = tf.placeholder(tf.float32)
fed = tf.train.MomentumOptimizer(rate, 0.9).minimize(score, name="fed")
print([v.name for v in tf.global_variables()], train_g.name, train_c.name, again.name, fed.name)
print(tf.train.get_global_step().name)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(train_g)
        sess.run(train_c)
    sess.run(fed, {rate: 0.1})
    print(sess.run([g, c, step]))
