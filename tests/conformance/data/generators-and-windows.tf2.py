import tensorflow as tf

Dataset = tf.data.Dataset


def sentences(count):
    for n in range(1, count + 1):
        yield list(range(n)), n % 2


def show(dataset):
    print(dataset.cardinality().numpy(), [tf.nest.map_structure(lambda t: t.numpy().tolist(), e) for e in dataset])


spec = tf.TensorSpec([None], tf.int32), tf.TensorSpec([], tf.float32)
source = Dataset.from_generator(sentences, output_signature=spec, args=[5])
show(source.padded_batch(2))
show(source.repeat(2).skip(3).shard(2, 1).take(3).padded_batch(2, ([5], []), (-1, 0.0), True))
show(source.filter(lambda _, odd: odd > 0).map(lambda x, _: tf.reduce_sum(x)).batch(2))
show(Dataset.zip(source, source.skip(1)).map(lambda a, b: a[1] - b[1]).shuffle(3, seed=1))
show(source.map(lambda x, _: tf.py_function(lambda v: len(v), [x], tf.int32)).scan(0, lambda s, n: (s + 1, n)))
show(source.bucket_by_sequence_length(lambda x, _: tf.size(x), [3], [2, 2]))
show(Dataset.range(7).window(3, 2).flat_map(lambda window: window.batch(3)))
show(Dataset.range(9).window(2, 4, 2, True).map(lambda window: window.reduce(tf.constant(0, tf.int64), tf.add)))
show(Dataset.range(1, 6).interleave(lambda n: Dataset.from_tensors(n).repeat(n), 2, 2))
print(Dataset.range(9).window(2, 4, 2, True).cardinality(), Dataset.range(7).window(3, 2).cardinality())


@tf.function
def total(dataset):
    result = 0
    for x, _ in dataset:
        result += tf.reduce_sum(x) + tf.reshape(tf.numpy_function(lambda v: v[-1], [x], tf.int32), [])
    return result


print(total(source), total(source))
try:
    list(Dataset.from_generator(lambda: [[1, 2]], output_signature=tf.TensorSpec([3], tf.int32)))
except tf.errors.InvalidArgumentError:
    print("wrong shape")
