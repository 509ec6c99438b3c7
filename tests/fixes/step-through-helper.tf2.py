import tensorflow as tf

def warmup(step):
    if step < 5:
        return 0.02 * (step + 1)
    return 0.1 * 0.9 ** (step - 5)
w = tf.Variable(2.0)
@tf.function
def train(step):
    w.assign_sub(warmup(step) * w)
for s in range(16):
    train(s)
print(w.numpy())
