import numpy as np
import tensorflow as tf

@tf.function
def double(a):
    print("Tracing with", a)
    return a + a

print(double(tf.constant(1)))
print(double(tf.constant(1.1)))
print(double(tf.constant("a")))
print(double(tf.constant("b")))
print(double(np.float32(2.5)), double(np.array([1, 2], np.int32)), double(tf.constant([3, 4])))
print(double(3), double(3.0))
print(double.pretty_printed_concrete_signatures())

@tf.function
def total(items, *more, scale=1, **named):
    print("tracing", len(items), len(more), sorted(named))
    return scale * tf.add_n(list(items) + list(more) + list(named.values()))

one = tf.constant(1)
print(total([one, one]), total([one, one + 1]), total((one, one)), total([one], one, b=one, a=one))
print(total([one], one, a=one, b=one), total([one, one], scale=1), total([one, one], scale=2))
