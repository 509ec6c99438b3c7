import tensorflow as tf


@tf.function
def horner(x, coefficients):
    y = 0.0
    for c in reversed(coefficients):
        y = y * x + c
    return y


print(horner(tf.constant([0.5, 0.2]), [1.0 / (k + 1) for k in range(30)]).numpy())
