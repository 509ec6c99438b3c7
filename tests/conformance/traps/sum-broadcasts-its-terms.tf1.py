import sys
import tensorflow as tf
x = tf.constant([1.0, 2.0])
bias = tf.constant(0.5) if "shared-bias" in sys.argv else tf.constant([0.5, 0.5])
terms = [bias]
for k in range(1, 60):
    terms.append(tf.sin(x * k) / k)
print(tf.Session().run(sum(terms)))
# args: shared-bias
