import numpy as np
import tensorflow as tf

rates = np.linspace(0.1, 0.9, 25)

@tf.function
def decode(state):
    history = []
    for t in range(25):
        state = tf.tanh(state * rates[t] + 1.0)
        if t % 5:
            state = state * 0.5
        history.append(state)
    return tf.stack(history)

print(decode(tf.constant([0.1, 0.2])).numpy().sum())
