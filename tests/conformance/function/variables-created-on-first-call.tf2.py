import tensorflow as tf

class Dense(tf.Module):
    def __init__(self, width, name=None):
        super().__init__(name=name)
        self.width = width
        self.w = None

    @tf.function
    def __call__(self, x):
        print("tracing", self.name)
        if self.w is None:
            self.w = tf.Variable(tf.fill([x.shape[-1], self.width], 0.5), name="w")
            self.b = tf.Variable(tf.zeros([self.width]), name="b")
        return tf.nn.relu(x @ self.w + self.b)

class Count(tf.Module):
    def __init__(self):
        self.count = None

    @tf.function
    def __call__(self):
        if self.count is None:
            self.count = tf.Variable(0)
        return self.count.assign_add(1)

first, second = Dense(3, "first"), Dense(2)
print(second(first(tf.ones([1, 2]))).numpy(), [v.name for v in first.trainable_variables])
c = Count()
print(c(), c())
