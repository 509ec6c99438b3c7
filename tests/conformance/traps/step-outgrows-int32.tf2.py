import sys
import tensorflow as tf
tokens = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
@tf.function
def rate(base, seen):
    return base / (1.0 + seen / 1e9)
for step in range(30):
    last = rate(tf.constant(0.1), step * tokens)
print(last.numpy())
# args: 500000000
# must be fixed
