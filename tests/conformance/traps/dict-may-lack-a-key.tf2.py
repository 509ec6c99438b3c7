import sys
import tensorflow as tf

@tf.function
def step(x, config, use):
    if use:
        x = x - config["lr"]
    return x * config["decay"]
x = tf.ones([2])
use = "plain" not in sys.argv
for i in range(20):
    config = {"decay": 0.9 + i / 1000}
    if use:
        config["lr"] = 0.1 / (i + 1)
    x = step(x, config, use)
print(x)
# args: plain
