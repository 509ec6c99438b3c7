import tensorflow as tf

w = tf.constant([1.0, 2.0])
sess = tf.Session()
for step in range(15):
    print(f"after step {step} of the schedule, the norm is {sess.run(tf.norm(w) * step):.2f} in all")
