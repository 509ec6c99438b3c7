"""The classic digit classifier, which builds everything before it trains."""
import os

import tensorflow as tf
from tensorflow.examples.tutorials.mnist import input_data

from settings import hidden_layers, num_steps

mnist = input_data.read_data_sets("MNIST_data", one_hot=True)
x = tf.placeholder(tf.float32, [None, 784])
labels = tf.placeholder(tf.float32, [None, 10])
net = x
for width in hidden_layers:
    net = tf.layers.dense(net, width, tf.nn.relu)
logits = tf.layers.dense(net, 10)
loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(labels=labels, logits=logits))
train = tf.train.AdamOptimizer(1e-3).minimize(loss)
accuracy = tf.reduce_mean(tf.cast(tf.equal(tf.argmax(logits, 1), tf.argmax(labels, 1)), "float"))
tf.summary.scalar("loss", loss)
summaries = tf.summary.merge_all()
saver = tf.train.Saver()

with tf.Session() as sess:
    writer = tf.summary.FileWriter(os.environ["LOG_DIR"], sess.graph)
    for step in range(num_steps):
        if step == 0:
            sess.run(tf.global_variables_initializer())
        images, answers = mnist.train.next_batch(100)
        _, text = sess.run([train, summaries], feed_dict={x: images, labels: answers})
        writer.add_summary(text, step)
        if step % 100 == 0:
            score = accuracy.eval({x: mnist.test.images, labels: mnist.test.labels})
            note = tf.Summary(value=[tf.Summary.Value(tag="accuracy", simple_value=score)])
            writer.add_summary(note, step)
            print("step %d: %g, %s" % (step, score, logits.get_shape().as_list()))
            saver.save(sess, "model.ckpt", global_step=tf.train.global_step(sess, train))
