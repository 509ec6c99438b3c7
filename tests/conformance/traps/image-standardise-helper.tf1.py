import argparse
import numpy as np
import tensorflow as tf
# must be fixed
def preprocess(img, size):
    t = tf.convert_to_tensor(img, tf.float32)
    t = (t - tf.reduce_mean(t)) / 255.0
    return tf.reshape(t, [size * size])
def main(args):
    images = [np.arange(16).reshape(4, 4) * k for k in range(40)]
    with tf.Session() as sess:
        feats = [sess.run(preprocess(im, args.size)) for im in images]
    print(np.abs(feats).sum())
p = argparse.ArgumentParser(); p.add_argument("--size", type=int, default=4)
main(p.parse_args())
