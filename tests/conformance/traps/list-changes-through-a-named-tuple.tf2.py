import argparse
import collections
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--wild", action="store_true")
a = p.parse_args()
Box = collections.namedtuple("Box", "items")
scale = [1.0]
box = Box(scale)
@tf.function
def f(n):
    return tf.constant(2.0) * n * scale[-1]
for i in range(12):
    for _ in range(int(a.wild)):
        box.items.append(float(i))
    print(f(i + 0.5).numpy())
# args: --wild
