import numpy as np
import tensorflow as tf

data = np.arange(6, dtype=np.float32)
with tf.Session() as sess:
    for epoch in range(10):
        dataset = tf.data.Dataset.from_tensor_slices(data * epoch).batch(4)
        batch = dataset.make_one_shot_iterator().get_next()
        try:
            while True:
                print(sess.run(batch))
        except tf.errors.OutOfRangeError:
            pass
