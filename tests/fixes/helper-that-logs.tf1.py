import tensorflow as tf

x = tf.constant(1.0)
names = []
def step(x, i):
    names.append("s%s" % len(names))
    return x * 0.9 + 1
for i in range(40):
    x = step(x, i)
with tf.Session() as s: print(s.run(x))
NAMES = names
