"""A Q-learning agent that fits and predicts at every step, on one model."""
import random

import gym
import numpy as np
from tensorflow import keras


class Agent:
    def __init__(self, states, actions):
        self.model, self.target = self.network(states, actions), self.network(states, actions)

    def network(self, states, actions):
        model = keras.Sequential([keras.layers.Dense(24, input_dim=states, activation="relu"), keras.layers.Dense(actions)])
        model.compile(loss="mse", optimizer=keras.optimizers.Adam(lr=0.001))
        return model

    def learn(self, state, action, reward):
        values = self.target.predict(state)
        values[0][action] = reward
        self.model.fit(state, values, verbose=0)


env = gym.make("CartPole-v1")
agent = Agent(env.observation_space.shape[0], env.action_space.n)
for episode in range(1000):
    state = env.reset()
    for time in range(500):
        action = np.argmax(agent.model.predict(state)[0]) if random.random() > 0.1 else env.action_space.sample()
        state, reward, done, _ = env.step(action)
        agent.learn(state, action, reward)
        if done:
            agent.target.set_weights(agent.model.get_weights())
            break
