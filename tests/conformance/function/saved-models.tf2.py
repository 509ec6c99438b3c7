import os

import tensorflow as tf


class Scale(tf.Module):
    def __init__(self):
        self.factor = tf.Variable(2.0, name="factor")
        self.extras = [tf.Variable([1.0, 2.0])]
        self.label = "not saved"

    @tf.function(input_signature=[tf.TensorSpec([None])])
    def __call__(self, x):
        return x * self.factor

    @tf.function
    def grow(self, x, by=1):
        self.factor.assign_add(float(by))
        return {"sum": x + self.factor}


model = Scale()
model.grow(tf.ones([2]))
tf.saved_model.save(model, "scale")
model.factor.assign(100.0)
first, second = tf.saved_model.load("scale"), tf.saved_model.load("scale")
print(first([1.0, 2.0]), first.grow(tf.ones([2])), first([1.0]), second([1.0]), model([1.0]))
print(first.extras[0], hasattr(first, "label"), isinstance(first, Scale), list(first.signatures))
print(second.signatures["serving_default"](x=tf.constant([5.0])))
try:
    first.grow(tf.ones([3]))
except ValueError:
    print("no such trace")
with tf.GradientTape() as tape:
    y = second(tf.constant([3.0, 4.0]))
print(tape.gradient(y, second.factor), sorted(os.listdir("scale/variables")))
print(tf.train.list_variables(tf.train.Checkpoint(model=model).write("checkpoint")))
