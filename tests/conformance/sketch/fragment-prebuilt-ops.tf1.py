net = tf.placeholder(tf.float32, [None, width])
for i in range(num_layers):
    net = tf.nn.relu(tf.matmul(net, weights[i]) + biases[i])
while not coord.should_stop():
    for i in range(n_batches):
        _, cost = sess.run([train_ops[i % 2], model.cost], feed_dict=feeds(i))
        total += cost / n_batches
    if total < best:
        best = total
        saver.save(sess, path)
