import numpy as np
import tensorflow as tf
# must be fixed
def main():
    table = np.ones((3000, 1000), np.float32)
    @tf.function
    def nearest(v):
        return tf.argmax(tf.linalg.matvec(table, v))
    print(int(nearest(tf.ones([1000]))))
main()
