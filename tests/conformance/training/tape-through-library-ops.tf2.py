import tensorflow as tf

table = tf.Variable([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]])
x = tf.constant([[1.0, -1.0], [0.5, 2.0]])

with tf.GradientTape(persistent=True) as tape:
    tape.watch(x)
    rows = tf.gather(table, [0, 2])
    a = tf.reduce_sum(tf.map_fn(lambda r: r * r, x) * rows)
    _, b = tf.while_loop(lambda i, v: i < 3, lambda i, v: (i + 1, v * x), (0, x))
    c = tf.reduce_max(tf.nn.softmax(tf.concat([x, table[1:]], 0)) * tf.stop_gradient(x[0]))
    d = tf.cast(tf.argmax(x, 1), tf.float32)
    e = tf.vectorized_map(lambda r: tf.reduce_sum(r * r), x)
for y in a, b, c, e:
    print(tape.gradient(y, x).numpy().tolist())
print(tf.convert_to_tensor(tape.gradient(a, table)).numpy().tolist(), tape.gradient(d, x), tape.gradient(x, x).numpy())
print(tape.batch_jacobian(b, x).numpy().tolist())

def per_example(row):
    with tf.GradientTape() as inner:
        loss = tf.reduce_sum(tf.square(tf.matmul(table, row[:, None])))
    return inner.gradient(loss, table)

print(tf.vectorized_map(per_example, x).numpy().tolist())

optimizer = tf.compat.v1.train.AdamOptimizer(0.1)
v = tf.Variable(1.0)
for _ in range(3):
    optimizer.minimize(lambda: v * v)
print(v.numpy())
