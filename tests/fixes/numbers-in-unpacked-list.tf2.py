import tensorflow as tf

@tf.function
def step(x, params):
    lr, momentum = params
    return x * momentum - lr
x = tf.constant([1.0, 2.0])
for i in range(20):
    params = [0.1 / (i + 1), 0.9]
    x = step(x, params)
print(x.numpy())
