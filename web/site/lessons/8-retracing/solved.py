import tensorflow as tf

weight = tf.Variable(10.0)


@tf.function
def train_step(step):
    rate = 0.5 / (1.0 + tf.cast(step, tf.float32))
    weight.assign_sub(rate * (weight - 3.0))


for step in range(40):
    train_step(tf.constant(step))
print("%.3f" % weight.numpy())
