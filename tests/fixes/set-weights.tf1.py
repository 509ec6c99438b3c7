import numpy as np
import tensorflow as tf

variables = [tf.Variable(tf.zeros([2])), tf.Variable(tf.zeros([3, 1]))]
size = tf.reduce_sum(variables[0]) + tf.reduce_sum(variables[1])
sess = tf.Session()
sess.run(tf.global_variables_initializer())

def set_weights(values):
    for variable, value in zip(variables, values):
        sess.run(variable.assign(value))

for generation in range(12):
    set_weights([np.full(2, generation), np.full((3, 1), 0.5 * generation)])
print(sess.run(size))
