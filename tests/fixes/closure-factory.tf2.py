import tensorflow as tf

v = tf.Variable(1.0)
def make_step(lr):
    @tf.function
    def step(x):
        v.assign_sub(lr * (v - x))
        return v + 0
    return step
for e in range(14):
    step = make_step(0.5 / (1 + e))
    for x in [1., 2., 3.]:
        r = step(tf.constant(x))
print(r.numpy())
