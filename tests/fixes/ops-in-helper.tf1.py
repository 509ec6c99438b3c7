import numpy as np
import tensorflow as tf

def normalise(sess, image, scale=255.0):
    image = tf.cast(image, tf.float32) / scale
    return sess.run(image - tf.reduce_mean(image))

def main():
    with tf.Session() as sess:
        for k in range(12):
            image = (np.arange(4 + k % 2) * k).astype(np.uint8)
            print(normalise(sess, image).max())

main()
