import numpy as np
import tensorflow as tf

def augment(image, flip, delta):
    image = tf.convert_to_tensor(image, tf.float32)
    if flip:
        image = tf.reverse(image, [1])
    return tf.clip_by_value(image + delta, 0, 1)
with tf.Session() as sess:
    for i in range(24):
        img = np.abs(np.sin(np.arange(6) + i)).reshape(2, 3)
        print(sess.run(augment(img, i % 2 == 0, 0.01 * i))[0, 0])
