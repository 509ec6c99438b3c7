import tensorflow as tf

xs = [0.1 * k for k in range(40)]
ys = [0.2 * k + 1 for k in range(30)]
w = tf.placeholder(tf.float32, [])
total = 0.0
for x, y in zip(xs, ys):
    total += tf.square(w * x - y)
print(tf.Session().run(total, {w: 0.3}))
