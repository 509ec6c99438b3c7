import tensorflow as tf

a = tf.SparseTensor([[0, 1], [1, 0], [1, 2]], [1.0, 2.0, 3.0], [2, 3])
b = tf.sparse.from_dense([[5.0, -1.0, 0.0], [0.0, 0.0, 1.0]])
for each in tf.sparse.add(a, b), tf.sparse.concat(1, [a, b]), tf.sparse.reshape(a, [3, -1]), a * [1.0, 2.0, 3.0], tf.abs(b):
    print(each)
dense = tf.Variable([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]])
with tf.GradientTape() as tape:
    product = tf.sparse.sparse_dense_matmul(a, dense)
print(product, tf.convert_to_tensor(tape.gradient(product, dense)), tf.sparse.reduce_sum(a, 0))
print([tf.sparse.to_dense(each) for each in tf.data.Dataset.from_tensor_slices(a).batch(2)])
try:
    tf.sparse.to_dense(tf.SparseTensor([[1], [0]], [1, 2], [2]))
except tf.errors.InvalidArgumentError:
    print("out of order")

texts = tf.constant([["A b  c", " é,f "], ["", "12"]])
print(tf.strings.split(texts), tf.strings.split(texts[0], ","), tf.strings.length(texts), tf.strings.substr(texts, 0, 2))
print(tf.strings.reduce_join(texts, 0, separator="|"), tf.strings.reduce_join(texts), tf.strings.reduce_join(texts, [0, 1]))
print(tf.strings.reduce_join(tf.strings.split(texts), -1, separator="+"), tf.strings.upper(tf.strings.strip(texts)))
print(tf.strings.unicode_encode(tf.strings.unicode_decode(texts[0], "UTF-8"), "UTF-8"), tf.strings.ngrams(tf.strings.split(texts[0]), 2))
long = ["graph loop " * 20 for _ in range(11)]
long = [text[:size] for text, size in zip(long, (0, 2, 5, 8, 16, 17, 33, 64, 65, 128, 200))]
print(tf.strings.to_hash_bucket_fast(long, 1000003), tf.strings.to_hash_bucket(long, 1000003))
print(tf.bitwise.bitwise_xor([1, 6], 3), tf.math.bincount([1, 1, 3]), tf.searchsorted([1.0, 2.0], [0.5, 2.0], "right"))
