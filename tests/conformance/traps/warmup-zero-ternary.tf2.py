import argparse
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--warmup", type=int, default=5)
p.add_argument("--lr", type=float, default=0.1)
a = p.parse_args()
w = tf.Variable(1.0)
@tf.function
def step(i):
    lr = a.lr / a.warmup * i if i < a.warmup else a.lr
    w.assign_sub(lr * w)
for i in range(15):
    step(i)
print(w.numpy())
# args: --warmup 0
