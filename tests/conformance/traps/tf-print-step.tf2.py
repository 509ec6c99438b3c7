import tensorflow as tf
# must be fixed
w = tf.Variable(3.0)
@tf.function
def step(epoch):
    w.assign_sub(0.1 * w)
    tf.print("epoch", epoch, w)
for i in range(15):
    step(i)
