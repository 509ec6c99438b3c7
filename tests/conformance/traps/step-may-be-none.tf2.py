import sys
import tensorflow as tf
@tf.function
def scaled(x, step):
    if not step:
        return x
    return x / (1.0 + 0.1 * step)
for step in range(1, 30):
    y = scaled(tf.constant(2.0), step)
print(y.numpy())
if "evaluate" in sys.argv:
    print(scaled(tf.constant(2.0), None).numpy(), scaled(tf.constant(2.0), 2.5).numpy())
# args: evaluate
