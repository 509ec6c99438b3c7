"""One job for the probe's benchmark: probe.py CASE. It prints the seconds that its loop took."""

import sys
import time
from collections.abc import Callable

import numpy as np
import tensorflow as tf

Work = Callable[[], object]
IMAGES = np.ones((64, 784), np.float32)


def unrolled(state: tf.Tensor, turns: int) -> tf.Tensor:
    for _ in range(turns):
        state = tf.tanh(state * state + 0.1)
    return state


def loss_of(images: tf.Tensor, weights: list[tf.Variable]) -> tf.Tensor:
    return tf.reduce_mean(tf.square(tf.nn.relu(images @ weights[0]) @ weights[1]))


def new_weights() -> list[tf.Variable]:
    return [tf.Variable(tf.fill(shape, 0.01)) for shape in [(784, 128), (128, 10)]]


def graph() -> Work:
    tf.compat.v1.disable_eager_execution()
    return lambda: unrolled(tf.ones([4]), 5000)


def trace() -> Work:
    return lambda: tf.function(unrolled).get_concrete_function(tf.ones([4]), 3000)


def session() -> Work:
    tf.compat.v1.disable_eager_execution()
    images = tf.compat.v1.placeholder(tf.float32, [None, 784])
    step = tf.compat.v1.train.AdamOptimizer().minimize(loss_of(images, new_weights()))
    sess = tf.compat.v1.Session()
    sess.run(tf.compat.v1.global_variables_initializer())
    return lambda: [sess.run(step, {images: IMAGES}) for _ in range(4000)]


def function() -> Work:
    weights, optimizer, images = new_weights(), tf.keras.optimizers.Adam(), tf.constant(IMAGES)

    @tf.function
    def step(images: tf.Tensor) -> None:
        with tf.GradientTape() as tape:
            loss = loss_of(images, weights)
        optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights))

    step(images)
    return lambda: [step(images) for _ in range(4000)]


work = {"graph": graph, "trace": trace, "session": session, "function": function}[sys.argv[1]]()
started = time.perf_counter()
work()
print(time.perf_counter() - started)
