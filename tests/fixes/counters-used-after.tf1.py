import tensorflow as tf

x = tf.constant(1.0)
count = 0
for i in range(3, 40):
    x = x * 0.9 + 1
    count += 1
print(i, count, "x" * (count // 10), tf.Session().run(x / i))
