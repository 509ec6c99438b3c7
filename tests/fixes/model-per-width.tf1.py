import tensorflow as tf

class Model:
    def __init__(self, width):
        self.w = tf.Variable(tf.ones([width]))
        self.size = tf.reduce_sum(self.w)

for width in range(1, 12):
    model = Model(width)
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        print(sess.run(model.size))
