import sys
import tensorflow as tf

shifts = "shift" in sys.argv
@tf.function
def step(x, config):
    if shifts:
        x = x + config['rate']
    return x * config["rate"]
for i in range(20):
    print(step(tf.ones([2]), {"rate": 0.5 * i}).numpy())
# args: shift
# must be fixed
