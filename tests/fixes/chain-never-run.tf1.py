import tensorflow.compat.v1 as tf1
tf1.disable_v2_behavior()

a = tf1.ones([3])
b = tf1.ones([3])
for _ in range(50): a *= b + 0.01
