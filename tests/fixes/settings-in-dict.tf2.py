import tensorflow as tf

@tf.function
def step(x, config):
    return x * config["decay"] - config["lr"]
x = tf.constant([1.0, 2.0])
config = {"lr": 0.1, "decay": 0.9, "name": "a"}
for i in range(20):
    config["lr"] *= 0.9
    x = step(x, config)
print(x.numpy())
