import numpy as np
import tensorflow as tf

features = np.arange(12, dtype=np.float32).reshape(6, 2)
one_shot = tf.data.Dataset.from_tensor_slices((features, np.arange(6))).map(lambda x, y: (x * 2, y + 1)).repeat(2).batch(5)
x, y = one_shot.make_one_shot_iterator().get_next()

limit = tf.placeholder(tf.int64, [])
fed = tf.data.make_initializable_iterator(tf.data.Dataset.range(limit).map(lambda v: v + limit))
value = fed.get_next()

train, test = tf.data.Dataset.range(3), tf.data.Dataset.range(100, 102)
shared = tf.data.Iterator.from_structure(train.output_types, train.output_shapes)
either = shared.get_next()
starts = [shared.make_initializer(train), shared.make_initializer(test)]

def drain(sess, fetch):
    results = []
    try:
        while True:
            results.append(sess.run(fetch).tolist())
    except tf.errors.OutOfRangeError:
        return results

with tf.Session() as sess:
    print(x.shape, y.dtype, sess.run(x), drain(sess, y))
    try:
        sess.run(value)
    except tf.errors.FailedPreconditionError:
        print("not initialized")
    for n in 2, 4:
        sess.run(fed.initializer, {limit: n})
        print(drain(sess, value))
    for start in starts:
        sess.run(start)
        print(drain(sess, either))
