import tensorflow as tf

w = tf.Variable([[0.5, -0.5], [0.25, 1.0]])
inputs = tf.reshape(tf.range(8.0) / 8, [4, 1, 2])

@tf.function
def cell(state, x):
    return tf.tanh(state @ w + x)

@tf.function
def through_call():
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(cell(cell(inputs[0], inputs[1]), inputs[2]))
    return tape.gradient(loss, w)

@tf.function
def through_loop():
    with tf.GradientTape() as tape:
        state = tf.zeros([1, 2])
        for x in inputs:
            state = tf.tanh(state @ w + x)
        loss = tf.reduce_sum(state)
    return tape.gradient(loss, w)

@tf.function
def through_scan():
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.scan(lambda s, x: tf.tanh(s @ w + x), inputs))
    return tape.gradient(loss, w)

@tf.function
def through_branch(flag):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(w * w) if flag else tf.reduce_sum(w)
    return tape.gradient(loss, w)

for g in through_call(), through_loop(), through_scan(), through_branch(tf.constant(True)), through_branch(tf.constant(False)):
    print(g.numpy().ravel())
