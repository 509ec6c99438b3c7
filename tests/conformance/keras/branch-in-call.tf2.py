import tensorflow as tf


class Flip(tf.keras.layers.Layer):
    def call(self, x):
        if tf.reduce_sum(x) > 0:
            return x
        return -x


flip = Flip()
print(flip(tf.constant([[-1.0]])).numpy())


@tf.function
def traced(x):
    return flip(x)


try:
    traced(tf.ones([1, 1]))
except tf.errors.OperatorNotAllowedInGraphError:
    print("Keras 3 applies no AutoGraph")
