import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
DIM = 6


def weights(rows, columns):
    return tf.Variable(rng.randn(rows, columns).astype("float32") * 0.4)


def random_tree(size):
    if size == 1:
        return int(rng.randint(20))
    cut = rng.randint(1, size)
    return random_tree(cut), random_tree(size - cut)


class Model(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.words = self.add_weight(shape=(20, DIM), initializer=tf.keras.initializers.Constant(rng.randn(20, DIM)))
        self.cell = tf.keras.layers.Dense(DIM, activation=tf.tanh, kernel_initializer=tf.keras.initializers.Constant(rng.randn(2 * DIM, DIM)))
        self.cell.build((None, 2 * DIM))
    def encode(self, tree):
        if isinstance(tree, int):
            return tf.gather(self.words, [tree])
        return self.cell(tf.concat([self.encode(tree[0]), self.encode(tree[1])], 1))
model = Model()
opt = tf.keras.optimizers.SGD(0.1)
@tf.function
def train(batch):
    with tf.GradientTape() as tape:
        loss = tf.add_n([tf.reduce_sum(model.encode(t) ** 2) * y for t, y in batch]) / len(batch)
    grads = tape.gradient(loss, model.trainable_variables)
    opt.apply_gradients(zip(grads, model.trainable_variables))
    return loss
for step in range(7):
    print("%.4f" % train([(random_tree(rng.randint(2, 5)), float(rng.rand())) for _ in range(3)]))
