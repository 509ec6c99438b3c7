import numpy as np
import tensorflow as tf


class Lookup(tf.Module):
    def __init__(self, table):
        self.table = tf.constant(table)

    @tf.function(input_signature=[tf.TensorSpec([None], tf.int32)])
    def __call__(self, ids):
        return tf.gather(self.table, ids)


tf.saved_model.save(Lookup(np.ones((4000, 8), "float32")), "lookup")
