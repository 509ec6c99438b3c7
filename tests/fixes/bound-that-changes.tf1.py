import tensorflow as tf

x = tf.placeholder(tf.float32, [])
y = x
n = 6
for n in reversed(range(1 << n)):
    y = y * 0.99 + x * n
print(tf.Session().run(y, {x: 0.5}))
