import tensorflow as tf, numpy as np
class PPO:
    def __init__(self, env):
        self.s = tf.placeholder(tf.float32, [None, env.n])
        self.pi = tf.distributions.Normal(tf.layers.dense(self.s, 1), 1.0)
        self.sess = tf.Session()
    def choose_action(self, s):
        return self.sess.run(self.pi.sample(1), {self.s: s})  # bloat
import gym
env = gym.make("x"); ppo = PPO(env)
for ep in range(1000):
    s = env.reset()
    for t in range(200):
        s, r, done, _ = env.step(ppo.choose_action(s))
        if done: break
