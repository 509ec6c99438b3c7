import functools
import sys
import tensorflow as tf

def step(acc, k):
    return acc * 0.9 + k / 2
y = functools.reduce(step, range(300), tf.ones([2]))
print(tf.Session().run(y))
if "more" in sys.argv:
    print(step(1.0, 3))
# args: more
