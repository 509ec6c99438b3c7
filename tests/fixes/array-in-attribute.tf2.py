import numpy as np
import tensorflow as tf

table = np.sin(np.arange(80000)).reshape(8000, 10).astype("float32")
class Index:
    def __init__(self, t):
        self.table = t
    @tf.function
    def query(self, q):
        return tf.argmax(tf.linalg.matvec(self.table, q))
ix = Index(table)
print(ix.query(tf.ones([10])).numpy())
