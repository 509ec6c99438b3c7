import numpy as np
import tensorflow as tf

class Scaler(tf.Module):
    def __init__(self):
        super().__init__()
        self.factor = tf.Variable(2.0)

    @tf.function(input_signature=[tf.TensorSpec([None, 2], tf.float32, name="batch"), {"shift": tf.TensorSpec([])}])
    def apply(self, x, options, verbose=False):
        return {"y": x * self.factor + options["shift"], "rows": tf.shape(x)[0], "nothing": None}

scaler = Scaler()
for rows in 1, 3:
    result = scaler.apply(np.ones([rows, 2], np.float32), options={"shift": 1.0})
    print(result["y"].numpy().tolist(), int(result["rows"]), result["nothing"])
print([t.name for t in scaler.apply.get_concrete_function().inputs][:2], scaler.apply.experimental_get_tracing_count())

@tf.function(input_signature=(tf.TensorSpec(shape=[None], dtype=tf.int32),))
def next_collatz(x):
    return tf.where(x % 2 == 0, x // 2, 3 * x + 1)

print(next_collatz(tf.constant([1, 2])))
for bad in tf.constant([[1, 2]]), tf.constant([1.0, 2.0]):
    try:
        next_collatz(bad)
    except TypeError:
        print("refused")
