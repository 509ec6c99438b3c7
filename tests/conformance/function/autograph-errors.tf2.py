import tensorflow as tf

@tf.function
def python_for_with_tensor_break(x):
    for i in range(10):
        if x > i:
            break
    return x

@tf.function
def turns_into_tensor(x):
    n = 0
    while n < 10:
        n += x
    return n

@tf.function
def returns_in_loop(x):
    for i in tf.range(5):
        if i > x:
            return i
    return x

@tf.function
def vector_condition(x):
    if tf.stack([x, x]) > 0:
        x += 1
    return x

@tf.function
def branch_dtypes(x):
    if x > 0:
        y = 1.0
    else:
        y = 1
    return y

@tf.function
def leaks(x):
    items = []
    for i in tf.range(3):
        items.append(i * x)
    return items

@tf.function
def calls_numpy(x):
    return x.numpy()

@tf.function(autograph=False)
def unconverted(x):
    return x if x > 0 else -x

for f in [python_for_with_tensor_break, turns_into_tensor, returns_in_loop, vector_condition,
          branch_dtypes, leaks, calls_numpy, unconverted]:
    try:
        print(f.__name__, f(tf.constant(2)))
    except Exception as error:
        print(f.__name__, type(error).__name__)
