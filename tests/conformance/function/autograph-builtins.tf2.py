import tensorflow as tf

@tf.function
def stats(x, n):
    total = 0.0
    for i in range(n):
        total += abs(x[i])
    return total / float(n), int(total), len(x)

@tf.function(input_signature=[tf.TensorSpec([None], tf.int32)])
def weighted(values):
    total = 0
    for i in range(1, len(values)):
        total += i * values[i]
    for v in values:
        total -= v
    return total

@tf.function
def countdown(start):
    seen = 0
    for k in range(start, 0, -2):
        seen = seen * 10 + k
    return seen

print([t.numpy() for t in stats(tf.constant([1.5, -2.0, 4.0]), tf.constant(3))])
print(weighted([4, 5, 6]).numpy(), weighted([7]).numpy(), countdown(tf.constant(7)).numpy())
