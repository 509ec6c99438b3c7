import numpy as np
import tensorflow as tf

def show(ds):
    print([tf.nest.map_structure(lambda a: a.tolist(), e) for e in ds.as_numpy_iterator()], int(ds.cardinality()))

numbers = tf.data.Dataset.range(10)
show(numbers.map(lambda v: v * v).filter(lambda w: w % 2 == 0).batch(2))
show(numbers.skip(2).take(5).batch(2, drop_remainder=True).unbatch())
show(numbers.shard(3, 1).repeat(2).prefetch(tf.data.AUTOTUNE))
show(numbers.take(2).concatenate(tf.data.Dataset.range(20, 14, -3)).enumerate(5).cache())
show(numbers.take(4).flat_map(lambda n: tf.data.Dataset.range(n)))
show(numbers.scan(np.int64(0), lambda total, v: (total + v, total)).take_while(lambda t: t < 10))
shuffled = numbers.shuffle(5, seed=3)
show(shuffled)
show(shuffled)
show(numbers.shuffle(10, seed=1, reshuffle_each_iteration=False).take(4))
pairs = tf.data.Dataset.from_tensor_slices(({"x": [[1, 2], [3, 4], [5, 6]]}, ["a", "b", "c"]))
print(pairs.batch(2), len(pairs), numbers.reduce(np.int64(0), lambda a, b: a + b).numpy())
for features, label in pairs.batch(2):
    print(features["x"].numpy(), label.numpy())
it = iter(tf.data.Dataset.zip((numbers, tf.data.Dataset.from_tensors([1.5]))))
print(next(it), next(it, "end"), sorted(int(v) for v in numbers.shuffle(10)))
