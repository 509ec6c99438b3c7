# args: on
import sys

import tensorflow as tf

flag = len(sys.argv) > 1


def pipeline(day):
    spec = tf.TensorSpec([], tf.float32)
    return tf.data.Dataset.from_generator(lambda: [day, day + 0.5], output_signature=spec)


for day in range(18):
    today = pipeline(day)
    if flag:
        print("%.2f" % sum(float(row) for row in pipeline(day + 100)))
    print("%.2f" % sum(float(row) for row in today))
