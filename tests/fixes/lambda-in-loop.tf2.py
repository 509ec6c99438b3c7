import tensorflow as tf

def rosen(p):
    return (1 - p[0]) ** 2 + 10 * (p[1] - p[0] ** 2) ** 2
def grad(f, p):
    with tf.GradientTape() as t:
        t.watch(p)
        y = f(p)
    return t.gradient(y, p)
p = tf.constant([0., 0.])
for i in range(20):
    g = tf.function(lambda: grad(rosen, p))()
    p = p - 0.02 * g
print(p.numpy())
