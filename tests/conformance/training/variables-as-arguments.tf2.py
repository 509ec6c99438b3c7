import tensorflow as tf

optimizer = tf.optimizers.SGD(0.1, momentum=0.5)
weights = [tf.Variable(1.0), tf.Variable([2.0, 3.0])]
frozen = tf.Variable(2.0, trainable=False)

@tf.function
def step(weights, scale):
    with tf.GradientTape() as tape:
        loss = scale * weights[0] * tf.reduce_sum(weights[1] ** 2)
    grads, none = tape.gradient(loss, [weights, scale])
    print(none)
    return grads

for _ in range(3):
    optimizer.apply_gradients(zip(step(weights, frozen), weights))
print(weights[1].numpy())
optimizer.learning_rate = 0.0
optimizer.learning_rate.assign(0.01)
with tf.GradientTape(watch_accessed_variables=False) as tape:
    tape.watch(frozen)
    loss = frozen * weights[0]
print(tape.gradient(loss, [frozen, weights[0]]), optimizer.learning_rate.numpy())
