import sys
import tensorflow as tf
rates = tf.constant([0.01, 0.02, 0.03] if "scenarios" in sys.argv else 0.01)
balance = tf.constant(100.0)
for month in range(120):
    balance = balance * (1 + rates) - 0.5
print(tf.Session().run(balance))
# args: scenarios
