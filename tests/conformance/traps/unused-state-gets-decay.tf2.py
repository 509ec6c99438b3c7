import argparse
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--decay", type=float, default=0.0)
a = p.parse_args()
w = tf.Variable(0.99); b = tf.Variable(0.5)
opt = tf.keras.optimizers.AdamW(0.01, weight_decay=a.decay)
@tf.function
def step(x):
    with tf.GradientTape() as t:
        probe = x
        for i in range(300):
            x = x * w
            probe = probe + b
        loss = x * x
    opt.apply_gradients(zip(t.gradient(loss, [w, b]), [w, b]))
    return loss, probe
step(tf.constant(1.0))
print(w.numpy(), b.numpy())
# args: --decay 0.5
