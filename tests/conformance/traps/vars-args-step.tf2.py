import argparse
import tensorflow as tf
# must be fixed
p = argparse.ArgumentParser()
p.add_argument("--lr", type=float, default=0.1)
p.add_argument("--epochs", type=int, default=15)
a = p.parse_args()
config = vars(a)
w = tf.Variable(3.0)
@tf.function
def step(lr):
    w.assign_sub(lr * w)
for e in range(config["epochs"]):
    step(config["lr"] * 0.9 ** e)
print(w.numpy())
