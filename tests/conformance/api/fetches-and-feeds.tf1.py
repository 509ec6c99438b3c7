import collections

import numpy as np
import tensorflow as tf

Pair = collections.namedtuple("Pair", "left right")
a = tf.placeholder(tf.float32, [2], name="a")
b = tf.placeholder(tf.int32, name="b")
words = tf.placeholder(tf.string)
total = tf.reduce_sum(a) + tf.cast(b, tf.float32)
nothing = tf.no_op()
sess = tf.Session(config=tf.ConfigProto(gpu_options=tf.GPUOptions(allow_growth=True)))
feed = {a: [1, 2], b: 3}
print(sess.run({"z": total, "pair": Pair(a, [b, nothing]), "empty": ()}, feed))
print(sess.run(collections.OrderedDict(z=b, y="a:0"), {(a, b): (np.ones(2), 2.9)}))
print(sess.run([], feed), sess.run(words + "!", {words: "text"}), sess.run(a, feed).dtype)
print(type(sess.run(total, feed)), sess.make_callable(total, [a, b])([1, 1], 1))
attempts = [
    lambda: sess.run(total, {a: [1, 2, 3], b: 1}),
    lambda: sess.run(total, {a: total, b: 1}),
    lambda: sess.run(total, {"missing:0": 1}),
    lambda: sess.run(total, {nothing: 1}),
    lambda: sess.run(None),
    lambda: sess.run(1.5),
    lambda: sess.run("missing:0"),
    lambda: total.eval(feed),
    lambda: tf.Session(graph=tf.Graph()).run(total),
    lambda: sess.run(tf.gather(a, b), feed),
    lambda: (sess.close(), sess.run(total, feed)),
]
for attempt in attempts:
    try:
        print(attempt())
    except tf.errors.OpError as error:
        print("op", type(error).__name__, len(error.message) > 0)
    except Exception as error:
        print(type(error).__name__)
