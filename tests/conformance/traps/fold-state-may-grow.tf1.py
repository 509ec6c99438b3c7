import functools
import sys
import tensorflow as tf

keep = int(sys.argv[1]) if len(sys.argv) > 1 else 2
y = functools.reduce(lambda acc, row: tf.concat([acc, row], 0)[-keep:], tf.unstack(tf.ones([300, 2])), tf.ones([2]))
print(tf.Session().run(y))
# args: 5
