import tensorflow as tf

data = tf.data.Dataset.from_tensor_slices((tf.range(12.0), tf.range(12) % 3)).batch(4)
seen = tf.Variable(0)

@tf.function
def total(dataset):
    result = 0.0
    for x, y in dataset:
        result += tf.reduce_sum(x * tf.cast(y, tf.float32))
        seen.assign_add(1)
    return result

@tf.function
def until(limit):
    last = tf.constant(0, tf.int64)
    for step, (x, _) in enumerate(data.repeat()):
        if step >= limit:
            break
        last = step
    return last

@tf.function
def drain(iterator):
    first, _ = next(iterator)
    rest = 0.0
    for x, _ in iterator:
        rest += tf.reduce_sum(x)
    return first, rest

print(total(data).numpy(), total(data.take(1)).numpy(), seen.numpy(), until(tf.constant(7, tf.int64)).numpy())
print([t.numpy() for t in drain(iter(data))])
