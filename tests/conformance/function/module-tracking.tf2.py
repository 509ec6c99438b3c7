import tensorflow as tf

class Layer(tf.Module):
    def __init__(self, size, name=None):
        super().__init__(name=name)
        with self.name_scope:
            self.w = tf.Variable(tf.ones([size, size]), name="w")
            self.b = tf.Variable(tf.zeros([size]), name="b")
        self.calls = tf.Variable(0, trainable=False, name="calls")

    def __call__(self, x):
        self.calls.assign_add(1)
        return x @ self.w + self.b

class MLPModel(tf.Module):
    def __init__(self):
        super().__init__()
        self.layers = [Layer(2, "hidden"), Layer(2)]
        self.scale = tf.Variable(3.0, name="scale")

    @tf.function
    def __call__(self, x):
        for layer in self.layers:
            x = layer(x)
        return x * self.scale

model = MLPModel()
print(model.name, model(tf.ones([1, 2])).numpy(), [m.name for m in model.submodules])
print([v.name for v in model.variables], [v.name for v in model.trainable_variables])
print(model.layers[0].calls.numpy())
