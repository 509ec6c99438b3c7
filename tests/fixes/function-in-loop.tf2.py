import tensorflow as tf

x = tf.constant([1.0, 2.0])
for power in range(8):
    # One step.
    @tf.function
    def scale(v):
        return v * 0.5 + power

    x = scale(x)
print(x.numpy())
