import tensorflow as tf

print(tf.constant([1.0, 2.0]) * 2)
graph = tf.Graph()
with graph.as_default():
    x = tf.compat.v1.placeholder(tf.float32, [2])
    w = tf.Variable([3.0, 4.0])
    y = tf.reduce_sum(w * x)
    start = tf.compat.v1.global_variables_initializer()
    print(y, w)
with tf.compat.v1.Session(graph=graph) as sess:
    sess.run(start)
    total = sess.run(y, {x: [1.0, 2.0]})
print(tf.square(total))
