import tensorflow as tf

def batches():
    return tf.data.Dataset.range(50).shuffle(50).batch(25).make_one_shot_iterator().get_next()
with tf.Session() as sess:
    for epoch in range(15):
        batch = batches()
        print(sess.run(batch).sum() + sess.run(batch).sum())
