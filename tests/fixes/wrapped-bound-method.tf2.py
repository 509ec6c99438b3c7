import tensorflow as tf

class M(tf.Module):
    def __init__(self): self.w = tf.Variable(2.0)
    def forward(self, x): return x * self.w
def predict(model, x):
    return tf.function(model.forward)(x)
m = M()
print([float(predict(m, tf.constant(float(i)))) for i in range(12)])
