"""Deep Q-learning on Atari, whose target network is copied by assigns that are built once."""
import random
import sys
from collections import deque

import cv2
import gym
import numpy as np
import tensorflow as tf
import tensorflow.contrib.slim as slim

if len(sys.argv) < 2:
    print("usage: dqn.py GAME")
    sys.exit(1)


class Network:
    def __init__(self, scope, actions):
        with tf.variable_scope(scope):
            self.frames = tf.placeholder(tf.float32, [None, 84, 84, 4])
            self.bias = tf.Variable(tf.zeros([256]))
            net = slim.conv2d(self.frames / 255.0, 32, 8, 4)
            net = slim.fully_connected(slim.flatten(net), 256) + self.bias
            self.q = tf.layers.dense(net, actions)
            self.action = tf.placeholder(tf.int32, [None])
            self.target = tf.placeholder(tf.float32, [None])
            chosen = tf.reduce_sum(self.q * tf.one_hot(self.action, actions), axis=1)
            self.loss = tf.reduce_mean(tf.square(self.target - chosen))
            self.train = tf.train.RMSPropOptimizer(2.5e-4).minimize(self.loss)
        self.variables = tf.get_collection(tf.GraphKeys.TRAINABLE_VARIABLES, scope)


def shrink(frame):
    return cv2.resize(cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY), (84, 84))


env = gym.make(sys.argv[1])
online, frozen = Network("online", env.action_space.n), Network("frozen", env.action_space.n)
memory = deque(maxlen=100000)
copy = [t.assign(s) for s, t in zip(online.variables, frozen.variables)]
saver = tf.train.Saver()
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    checkpoint = tf.train.get_checkpoint_state("saved")
    if checkpoint and checkpoint.model_checkpoint_path:
        saver.restore(sess, checkpoint.model_checkpoint_path)
    state = np.stack([shrink(env.reset())] * 4, axis=2)
    for step in range(2000000):
        if random.random() < max(0.1, 1 - step / 1e6):
            action = env.action_space.sample()
        else:
            action = np.argmax(online.q.eval({online.frames: [state]}))
        frame, reward, done, info = env.step(action)
        following = np.append(state[:, :, 1:], shrink(frame)[..., None], axis=2)
        memory.append((state, action, reward, following, done))
        state = np.stack([shrink(env.reset())] * 4, axis=2) if done else following
        if len(memory) > 32:
            states, actions, rewards, nexts, ends = map(np.array, zip(*random.sample(memory, 32)))
            best = sess.run(frozen.q, {frozen.frames: nexts}).max(axis=1)
            feed = {online.frames: states, online.action: actions}
            feed[online.target] = rewards + 0.99 * best * (1 - ends)
            sess.run(online.train, feed)
        if step % 1000 == 0:
            sess.run(copy)
        if step % 10000 == 0:
            saver.save(sess, "saved/dqn", global_step=step)
