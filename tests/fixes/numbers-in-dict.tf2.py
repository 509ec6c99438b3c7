import tensorflow as tf

w = tf.Variable(2.0)
@tf.function
def step(x, hp):
    w.assign_sub(hp["lr"] * (w - x) + hp["wd"] * w)
    return w * 1
for i in range(15):
    out = step(tf.constant(1.0), {"lr": 0.3 * 0.9 ** i, "wd": 0.01})
print(out.numpy())
