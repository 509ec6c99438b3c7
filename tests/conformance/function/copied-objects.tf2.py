import copy

import tensorflow as tf


class Net(tf.Module):
    def __init__(self):
        super().__init__()
        self.w = tf.Variable([1.0, 2.0], name="w")
        self.steps = tf.Variable(0, trainable=False)
        self.weights = [self.w]
        self.scale = tf.constant(3.0)
        self.spec = tf.TensorSpec([2], tf.float32)

    @tf.function
    def predict(self):
        return self.w * self.scale


online = Net()
print(online.predict())
target = copy.deepcopy(online)
online.w.assign_add([1.0, 1.0])
print(online.predict(), target.predict(), target.predict._get_tracing_count())
print(target.w, target.steps.trainable, target.weights[0] is target.w, target.spec)
print(copy.copy(online.w) is online.w, copy.copy(online.scale), copy.copy(online.w.shape))
print(sorted(online.predict.get_concrete_function().graph._nodes_by_name))
