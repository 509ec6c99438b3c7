import collections
import tensorflow as tf

Pair = collections.namedtuple("Pair", "j, k")
_, pair = tf.while_loop(lambda i, p: i < 10, lambda i, p: (i + 1, Pair(p.j + p.k, p.j - p.k)),
                        (tf.constant(0), Pair(tf.constant(1), tf.constant(2))))

def outer(i, state):
    _, inner = tf.while_loop(lambda j, s: j < i, lambda j, s: (j + 1, s + i * j), [0, state["sum"]])
    return i + 1, {"sum": inner, "turns": state["turns"] + 1}

_, result = tf.while_loop(lambda i, _: i < 5, outer, [0, {"sum": 0, "turns": 0}])
same = tf.while_loop(lambda i: i < 3, lambda i: [i + 1], [0], return_same_structure=True)
capped = tf.while_loop(lambda v: v < 100, lambda v: v * 2, [1], maximum_iterations=4)
last = tf.foldr(lambda a, v: a * 10 + v, tf.constant([1, 2, 3]))
fib = tf.scan(lambda a, _: (a[1], a[0] + a[1]), tf.range(6), (0, 1))

with tf.Session() as sess:
    print(sess.run(pair), sorted(sess.run(result).items()), sess.run([same, capped, last]), sess.run(fib))
