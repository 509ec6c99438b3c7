import itertools
import sys
import tensorflow as tf

n = int(sys.argv[1]) if len(sys.argv) > 1 else 300
@tf.function
def f(x):
    states = list(itertools.accumulate(range(n), lambda a, k: a * 0.5 + k, initial=x))
    return len(states), states[0], states[-1]
print(f(tf.ones([2])))
# args: 0
# must be fixed
