import tensorflow as tf

def body(i, total):
    return i + 1

print("building")
tf.while_loop(lambda i, total: i < 3, body, [0, 0])
