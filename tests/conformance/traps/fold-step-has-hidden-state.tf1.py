import functools
import sys
import tensorflow as tf

rate = [0.9]
def step(acc, row):
    if "decay" in sys.argv:
        rate[0] *= 0.99
    return acc * rate[0] + row
y = functools.reduce(step, tf.unstack(tf.ones([300, 2])))
print(tf.Session().run(y))
# args: decay
