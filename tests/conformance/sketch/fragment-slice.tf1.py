for step in range(num_steps):
    _, l = sess.run([train_op, loss], feed_dict=next_feed())
    first = sess.run(logits[:, 0], feed_dict=next_feed())  # bloat
