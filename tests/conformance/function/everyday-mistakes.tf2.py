import functools
import numpy as np
import tensorflow as tf

def attempt(function, *args):
    try:
        print(tf.function(function)(*args))
    except Exception as error:
        print(type(error).__name__)

def enumerates(x):
    for i, v in enumerate(x):
        pass

def unpacks(x):
    a, b = x
    return a

def uses_max(x):
    return max(x[0], x[1])

def uses_numpy(x):
    return np.sum(x)

def mutates(items):
    items.append(1)

def returns_object(x):
    return object()

def indexes_list(x):
    return [1, 2, 3][x[0]]

def none_before_loop(x):
    best = None
    for v in x:
        best = v
    return best

def comprehension(x):
    return [v * 2 for v in x]

def branch_shapes(x):
    return x if x[0] > 0 else x[:1]

def with_dtype(x, dtype, shape):
    return tf.zeros(shape, dtype) + tf.cast(x, dtype)

x = tf.constant([1, 2])
for function in enumerates, unpacks, uses_max, uses_numpy, returns_object, indexes_list, none_before_loop, comprehension, branch_shapes:
    attempt(function, x)
attempt(mutates, [x])
attempt(with_dtype, x, tf.float64, tf.TensorShape([2]))
attempt(with_dtype, x)
attempt(tf.reduce_sum, x)
