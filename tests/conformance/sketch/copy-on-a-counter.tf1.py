import gym
import tensorflow as tf


class Agent:
    def __init__(self):
        self.online = [tf.Variable(tf.zeros([4, 2]))]
        self.target = [tf.Variable(tf.zeros([4, 2]))]
        self.train = self.online[0].assign_add(tf.ones([4, 2]))
        self.sess = tf.Session()
        self.steps = 0

    def learn(self):
        self.steps += 1
        if self.steps < 5000:
            return
        self.sess.run(self.train)
        if self.steps % 3000 == 0:
            self.sess.run([tf.assign(t, o) for t, o in zip(self.target, self.online)])  # bloat


env = gym.make("CartPole-v1")
agent = Agent()
for frame in range(1000000):
    env.step(agent.sess.run(agent.online))
    agent.learn()
