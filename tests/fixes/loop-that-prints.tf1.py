import tensorflow as tf

x = tf.constant(1.0)
for i in range(40):
    x = x * 1.1
    print("built", i)
print(tf.Session().run(x))
