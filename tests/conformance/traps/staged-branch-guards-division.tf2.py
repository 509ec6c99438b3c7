import argparse
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--warmup", type=int, default=5)
a = p.parse_args()
@tf.function
def f(x, step):
    if step < a.warmup:
        x = x * (1.0 / a.warmup)
    return x * 2.0
for e in range(12):
    print(float(f(tf.constant(1.0), e)))
# args: --warmup 0
