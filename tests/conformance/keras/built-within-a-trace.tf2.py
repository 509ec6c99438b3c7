import tensorflow as tf

tf.keras.utils.set_random_seed(5)


class Net(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.conv = tf.keras.layers.Conv2D(2, 3, activation="relu")
        self.flatten = tf.keras.layers.Flatten()
        self.out = tf.keras.layers.Dense(3)

    def call(self, x):
        return self.out(self.flatten(self.conv(x)))


net, optimizer = Net(), tf.optimizers.Adam(0.01)
loss_of = tf.losses.SparseCategoricalCrossentropy(from_logits=True)
mean, accuracy = tf.metrics.Mean(name="loss"), tf.metrics.SparseCategoricalAccuracy()


@tf.function
def step(x, y):
    with tf.GradientTape() as tape:
        logits = net(x, training=True)
        loss = loss_of(y, logits)
    optimizer.apply_gradients(zip(tape.gradient(loss, net.trainable_variables), net.trainable_variables))
    mean(loss)
    accuracy(y, logits)


x = tf.sin(tf.reshape(tf.range(150.0), [6, 5, 5, 1]))
for epoch in range(3):
    mean.reset_state()
    step(x, tf.range(6) % 3)
    print(f"{mean.result():.4f} {accuracy.result():.4f}")
