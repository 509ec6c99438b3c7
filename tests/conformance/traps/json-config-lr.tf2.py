import math
import json
import collections
import tensorflow as tf
# must be fixed
cfg = json.loads('{"lr": 0.1, "epochs": 15}')
w = tf.Variable(3.0)
@tf.function
def step(lr):
    w.assign_sub(lr * 2 * w)
def schedule(e):
    return cfg["lr"] * 0.5 * (1 + math.cos(math.pi * e / cfg["epochs"]))
history = collections.defaultdict(list)
for e in range(cfg["epochs"]):
    step(schedule(e)); history["w"].append(float(w))
print(history["w"][-1])
