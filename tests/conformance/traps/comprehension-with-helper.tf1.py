import numpy as np
import tensorflow as tf
# must be fixed
def normalise(v):
    return tf.nn.l2_normalize(v)
def main(rows):
    with tf.Session() as sess:
        return [sess.run(normalise(tf.constant(r))) for r in rows]
print(np.sum(main(np.arange(120, dtype=np.float32).reshape(40, 3))))
