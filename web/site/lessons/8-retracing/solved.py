import tensorflow as tf

# Inputs: the check varies these.
steps = 40
target = 3.0

weight = tf.Variable(10.0)


@tf.function
def train_step(step):
    rate = 0.5 / (1.0 + tf.cast(step, tf.float32))
    weight.assign_sub(rate * (weight - target))


for step in range(steps):
    train_step(tf.constant(step))
print(weight.numpy())
