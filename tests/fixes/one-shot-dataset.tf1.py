import numpy as np
import tensorflow as tf

feats = np.sin(np.arange(60000)).reshape(6000, 10).astype(np.float32)
labels = (feats[:, 0] > 0).astype(np.float32)
ds = tf.data.Dataset.from_tensor_slices((feats, labels)).batch(500)
it = ds.make_one_shot_iterator()
bx, by = it.get_next()
m = tf.reduce_mean(bx[:, 0] * by)
with tf.Session() as sess:
    for i in range(5):
        print(sess.run(m))
