import tensorflow as tf

train = tf.data.Dataset.range(8).batch(2)
handle = tf.placeholder(tf.string, [])
iterator = tf.data.Iterator.from_string_handle(handle, train.output_types, train.output_shapes)
batch = iterator.get_next()
with tf.Session() as sess:
    for epoch in range(500):
        rows = sess.run(train.make_one_shot_iterator().string_handle())  # bloat
        print(sess.run(batch, {handle: rows}))
