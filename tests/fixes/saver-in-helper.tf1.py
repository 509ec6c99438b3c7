import tensorflow as tf

w = tf.Variable(0.0)
step = w.assign_add(1.0)

def save(i):
    tf.train.Saver().save(sess, "./model", global_step=i)

sess = tf.Session()
sess.run(w.initializer)
for i in range(10):
    sess.run(step)
    save(i)
print(tf.train.latest_checkpoint("."))
