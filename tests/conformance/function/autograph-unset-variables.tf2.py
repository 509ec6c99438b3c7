import tensorflow as tf

@tf.function
def last_square(n):
    for i in tf.range(n):
        square = i * i
    return square

@tf.function
def last_index(n):
    for i in tf.range(n):
        pass
    return i

@tf.function
def only_one_branch(x):
    if x > 0:
        y = x
    return y

print(last_square(tf.constant(5)).numpy(), last_index(tf.constant(4)).numpy())
try:
    last_square(tf.constant(0))
except tf.errors.InvalidArgumentError:
    print("needs one turn")
try:
    only_one_branch(tf.constant(1))
except ValueError as error:
    print("'y' must also be initialized in the else branch" in str(error))
