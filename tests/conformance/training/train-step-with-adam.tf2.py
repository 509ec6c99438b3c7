import numpy as np
import tensorflow as tf

class Model(tf.Module):
    def __init__(self):
        self.w1 = tf.Variable(np.sin(np.arange(8)).reshape(2, 4), dtype=tf.float32)
        self.b1 = tf.Variable(tf.zeros([4]))
        self.w2 = tf.Variable(np.cos(np.arange(8)).reshape(4, 2), dtype=tf.float32)

    def __call__(self, x):
        return tf.tanh(x @ self.w1 + self.b1) @ self.w2

x = tf.constant([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
y = tf.constant([0, 1, 1, 0])

for optimizer in tf.optimizers.Adam(0.05), tf.optimizers.SGD(0.1), tf.optimizers.SGD(0.1, momentum=0.9):
    model = Model()

    @tf.function
    def train_step(x, y):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=y, logits=model(x)))
        grads = tape.gradient(loss, model.trainable_variables)
        optimizer.apply_gradients(zip(grads, model.trainable_variables))
        return loss

    print([round(float(train_step(x, y)), 4) for _ in range(20)][::5])
