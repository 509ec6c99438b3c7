import numpy as np
import tensorflow as tf

vs = [tf.Variable(tf.ones([2, 2])) for _ in range(30)]
loss = tf.add_n([tf.nn.l2_loss(v) for v in vs])
opt = tf.train.AdamOptimizer()
gvs = [(tf.clip_by_norm(g, 1.0), v) for g, v in opt.compute_gradients(loss)]
clipped = [tf.clip_by_value(g, -1, 1) * 0.5 for g in tf.gradients(loss, vs)]
for g, v in gvs:
    tf.summary.histogram(v.op.name, g)
train = opt.apply_gradients(gvs)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for v in vs:
        sess.run(v.assign(np.eye(2)))
    for i in range(20): sess.run(train)
