import tensorflow as tf

h = tf.placeholder(tf.float32, [None, 2])
for layer in range(30):
    h = tf.nn.relu(tf.matmul(h, tf.Variable(tf.eye(2))))
clipped = [tf.clip_by_value(v, -1.0, 1.0) for v in tf.trainable_variables()]
print(len(clipped))
