import tensorflow as tf

T = 40
rewards = tf.placeholder(tf.float32, [T])
running = 0
returns = []
for t in range(1, T)[::-1]:
    running = rewards[t] + 0.99 * running
    returns.append(running)
with tf.Session() as sess:
    print(sess.run(tf.stack(returns[::-1]), {rewards: [0.5] * T})[:3])
