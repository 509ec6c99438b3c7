import tensorflow as tf

@tf.function
def first_divisor(n):
    d = tf.constant(2)
    while d < n:
        if n % d == 0:
            break
        d += 1
    return d

@tf.function
def table_sum(n):
    total = 0
    for i in tf.range(n):
        for j in tf.range(i):
            if (i + j) % 2 == 1:
                continue
            total += i * j
    return total

@tf.function
def shrink(x):
    while tf.reduce_sum(x) > 1:
        x = tf.tanh(x)
    return x

@tf.function
def python_loop(x):
    queue = [3, 2, 0, 5]
    while queue.pop(0):
        x = x * 2
    return x, len(queue)

print(first_divisor(tf.constant(91)).numpy(), first_divisor(tf.constant(13)).numpy())
print(table_sum(tf.constant(7)).numpy(), shrink(tf.constant([0.9, 0.5, 0.3])).numpy())
print([t.numpy() for t in python_loop(tf.constant(1))])
