import tensorflow as tf

names = ["f%d" % i for i in range(30)]
inputs = {n: tf.placeholder(tf.float32, [None], name=n) for n in names}
cols = [tf.expand_dims(tf.log(1 + inputs[n]), 1) for n in names]
y = tf.reduce_sum(tf.concat(cols, 1))
print(tf.Session().run(y, {p: [1.] for p in inputs.values()}))
