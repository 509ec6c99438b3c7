import tensorflow as tf

table = tf.reshape(tf.range(400.0), [200, 2])
counter = tf.Variable(0)

@tf.function
def lookup(i):
    counter.assign_add(1)
    return table[i]

@tf.function
def twice(i):
    if i > 0:
        counter.assign_add(10)
    return lookup(i) + lookup(i + 1)

@tf.function
def swap(a, b):
    old = a.read_value()
    a.assign(b)
    b.assign(old)

print(twice(tf.constant(3)).numpy(), counter.numpy(), lookup(tf.constant(0)).numpy(), counter.numpy())
u, v, w = tf.Variable(1.0), tf.Variable(2.0), tf.Variable(3.0)
swap(u, v)
swap(v, w)
print(u.numpy(), v.numpy(), w.numpy(), swap.experimental_get_tracing_count())
