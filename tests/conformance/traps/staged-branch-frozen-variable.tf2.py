import argparse
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--unfreeze", type=int, default=0)
a = p.parse_args()
w = tf.Variable(1.0); b = tf.Variable(1.0)
opt = tf.keras.optimizers.AdamW(0.1, weight_decay=0.5)
@tf.function
def step(epoch):
    with tf.GradientTape() as t:
        loss = w * w
        if epoch >= a.unfreeze:
            loss = loss + b * b
    opt.apply_gradients(zip(t.gradient(loss, [w, b]), [w, b]))
for e in range(12):
    step(e)
print(w.numpy(), b.numpy())
# args: --unfreeze 8
