import tensorflow as tf

class Dense(tf.Module):
    def __init__(self):
        self.w = tf.Variable(tf.eye(3)); self.b = tf.Variable(tf.zeros([3]))
    def __call__(self, x):
        return tf.nn.relu(x @ self.w + self.b)
layers = [Dense() for _ in range(24)]
@tf.function
def fwd(x):
    for i in range(len(layers)):
        x = x + layers[i](x)
    return x
fwd(tf.ones([1, 3]))
