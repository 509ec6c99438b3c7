import functools
import sys
import tensorflow as tf

start = int(sys.argv[1]) if len(sys.argv) > 1 else 0
print(tf.Session().run(functools.reduce(lambda a, k: a + k % 7, range(start, start + 300), tf.ones([]))))
# args: 3000000000
# must be fixed
