import tensorflow as tf

pos = tf.constant([1.0, 0.0])
vel = tf.constant([0.0, 1.0])
dt = 0.05
sess = tf.Session()
for t in range(40):
    vel = vel - dt * pos
    pos = pos + dt * vel
    if t % 4 == 0:
        print(t, sess.run(pos))
