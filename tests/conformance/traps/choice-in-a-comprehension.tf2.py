# args: 4
import sys

import tensorflow as tf

TURNS = int(sys.argv[1]) if len(sys.argv) > 1 else 40


@tf.function
def model(rows):
    return tf.add_n([tf.sqrt(rows[k] * (1.5 if k % 2 else 4.5)) for k in range(TURNS)])


print(model(tf.ones([50, 2])).numpy())
