import sys
import tensorflow as tf
weights = tf.Variable(1.0)
for episode in range(14):
    if "restart" in sys.argv and episode == 9:
        weights = tf.Variable(100.0)
    @tf.function
    def learn(reward):
        return weights.assign_add(0.1 * reward)
    last = learn(tf.constant(1.0))
print(last.numpy(), weights.numpy())
# args: restart
