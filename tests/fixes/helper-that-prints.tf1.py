import tensorflow as tf

def grow(x):
    print("growing")
    return x * 1.1

x = tf.constant(1.0)
for i in range(40):
    x = grow(x)
print(tf.Session().run(x))
