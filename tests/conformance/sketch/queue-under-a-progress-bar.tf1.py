import tensorflow as tf
from tqdm import trange

queue = tf.FIFOQueue(100, tf.float32)
item = tf.placeholder(tf.float32, [])
with tf.Session() as sess:
    for step in trange(1000000):
        sess.run(queue.enqueue([item]), {item: step})  # bloat
        print(sess.run(queue.dequeue()))  # bloat
