import itertools
import sys
import tensorflow as tf

start = None if "cold" in sys.argv else tf.ones([2])
states = list(itertools.accumulate(tf.unstack(tf.ones([300, 2])), lambda a, b: a * 0.5 + b, initial=start))
print(len(states), tf.Session().run(states[1]))
# args: cold
