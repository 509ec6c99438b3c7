import tensorflow as tf
# must be fixed
w = tf.Variable(3.0)
@tf.function
def step(i):
    w.assign_sub(0.1 * w)
    if i % 5 == 0:
        tf.print("step", i)
    return w + 0
for i in range(20):
    step(i)
print(w.numpy())
