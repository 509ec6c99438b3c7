import numpy as np
import tensorflow as tf

class Agent:
    def __init__(self):
        self.graph = tf.Graph()
        with self.graph.as_default():
            self.state = tf.placeholder(tf.float32, [1, 3])
            self.logits = self.state * [1.0, 2.0, 3.0]
        self.sess = tf.Session(graph=self.graph)

    def act(self, state, temperature):
        with self.graph.as_default():
            scaled = self.logits / temperature
            probs = tf.nn.softmax(scaled)
        return self.sess.run(probs, {self.state: state})[0].max()

agent = Agent()
print(sum(agent.act(np.ones((1, 3)) * t, 1.0 + t) for t in range(15)))
