import tensorflow as tf

class Scorer:
    def __init__(self):
        self.w = tf.Variable([0.5, -1.0])

    def score(self, values):
        x = tf.constant(values)

        def forward():
            return tf.reduce_sum(x * self.w)

        return tf.function(forward)().numpy()

scorer = Scorer()
print([float(scorer.score([1.0, float(k)])) for k in range(8)])
