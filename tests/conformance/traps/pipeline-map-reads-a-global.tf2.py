# args: on
import sys

import tensorflow as tf

flag = len(sys.argv) > 1
gain = 1.5


def amplify(row):
    return row * gain


def pipeline(size):
    return tf.data.Dataset.from_tensor_slices([1.0, 2.0, 3.0]).map(amplify).batch(size)


for epoch in range(18):
    for batch in pipeline(3):
        print("%.3f" % batch.numpy().sum())
    if flag:
        gain *= 0.9
