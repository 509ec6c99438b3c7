import sys
import tensorflow as tf
queue = [0.01 * i for i in range(60)]
x = tf.constant(1.0)
for amount in queue:
    x = x * 0.98 + amount
    if "retry" in sys.argv and amount > 0.55:
        queue.append(amount / 2)
print(tf.Session().run(x))
# args: retry
