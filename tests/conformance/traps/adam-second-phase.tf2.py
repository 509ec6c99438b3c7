import argparse
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--joint", type=int, default=100)
a = p.parse_args()
w = tf.Variable(1.0); b = tf.Variable(1.0)
opt = tf.keras.optimizers.Adam(0.1)
@tf.function
def step(epoch):
    with tf.GradientTape() as t:
        loss = w * w
        if epoch < a.joint:
            loss = loss + b * b
    opt.apply_gradients(zip(t.gradient(loss, [w, b]), [w, b]))
for e in range(12):
    step(e)
print(w.numpy(), b.numpy())
# args: --joint 4
