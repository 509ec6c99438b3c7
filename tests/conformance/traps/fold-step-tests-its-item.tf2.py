import functools
import tensorflow as tf

def step(acc, k):
    if k % 2:
        acc = acc * 0.5
    return acc + k
@tf.function
def f(x):
    return functools.reduce(step, range(300), x)
print(f(tf.ones([2])))
