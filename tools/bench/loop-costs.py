"""Times unrolled loops and graph loops on real TensorFlow: loop-costs.py function|session

Prints one JSON line without a gradient and one with, each with the seconds that fit the timings:

    unrolled   first = start + build_node * nodes
               run   = call + run_node * nodes
    loop       first = start + build_loop + build_body_node * body + run
               run   = call + enter_loop + turns * (run_turn + run_body_node * body)

`first` is building and the first run. `body` is the nodes that one turn adds to the unrolled graph,
constants included and gradients not, and `nodes` is `turns * body`.
"""

import gc
import itertools
import json
import os
import sys
import time

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")

import numpy as np  # noqa: E402
import tensorflow as tf  # noqa: E402

REPEATS = 3
# The executor hands every kernel to another thread until a few hundred runs show it to be cheap.
RUNS = 150
START = np.linspace(0.1, 0.9, 8, dtype=np.float32)
NODES_IN_A_LAYER = 4
# Each is (turns, layers in a turn).
UNROLLED = [(1, 1), (16, 1), (32, 4), (96, 4)]
ROLLED = [(1, 1), (32, 1), (128, 1), (1, 8), (16, 8), (64, 8)]


def turn(h, w, layers):
    for _ in range(layers):
        h = tf.tanh(h * w + 0.1)
    return h


def in_function(turns, layers, rolled, gradient):
    w, x = tf.constant(START[::-1]), tf.constant(START)
    steps = tf.range if rolled else range

    @tf.function
    def forward(h, w):
        for _ in steps(turns):
            h = turn(h, w, layers)
        return h

    @tf.function
    def backward(h, w):
        with tf.GradientTape() as tape:
            tape.watch(w)
            for _ in steps(turns):
                h = turn(h, w, layers)
        return tape.gradient(h, w)

    function = backward if gradient else forward
    return lambda: function(x, w)


def in_session(turns, layers, rolled, gradient):
    v1 = tf.compat.v1
    with tf.Graph().as_default():
        h = x = v1.placeholder(tf.float32, START.shape)
        w = v1.placeholder(tf.float32, START.shape)
        if rolled:
            _, h = v1.while_loop(
                lambda i, h: i < turns, lambda i, h: (i + 1, turn(h, w, layers)), [0, h]
            )
        else:
            for _ in range(turns):
                h = turn(h, w, layers)
        fetch = v1.gradients(h, w) if gradient else h
        session = v1.Session()
    return lambda: session.run(fetch, {x: START, w: START[::-1]})


def seconds_of(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def timings(build, cases):
    """For each case, the least seconds to build and run once, and to run again.

    The cases take turns, so that a spell of load on the machine falls on all of them.
    """
    least = np.full((len(cases), 2), np.inf)
    for _ in range(REPEATS):
        runs = []
        for case, seconds in zip(cases, least):
            gc.collect()
            started = time.process_time()
            runs.append(build(*case))
            runs[-1]()
            seconds[0] = min(seconds[0], time.process_time() - started)
        for _ in range(RUNS):
            for run, seconds in zip(runs, least):
                seconds[1] = min(seconds[1], *(seconds_of(run) for _ in range(4)))
    return least


def fit(terms, seconds):
    """Least squares on the relative error. Gives the coefficients and the worst such error."""
    scaled = np.array(terms, float) / np.array(seconds)[:, None]
    coefficients = np.linalg.lstsq(scaled, np.ones(len(seconds)))[0]
    return coefficients, float(np.abs(scaled @ coefficients - 1).max())


def costs(build, gradient):
    cases = [(*size, False, gradient) for size in UNROLLED]
    cases += [(*size, True, gradient) for size in ROLLED]
    unrolled, rolled = np.split(timings(build, cases), [len(UNROLLED)])
    nodes = [(1, turns * layers * NODES_IN_A_LAYER) for turns, layers in UNROLLED]
    loops = [(turns, layers * NODES_IN_A_LAYER) for turns, layers in ROLLED]
    fits = [
        fit(nodes, unrolled[:, 0]),
        fit(nodes, unrolled[:, 1]),
        fit([(1, body) for _, body in loops], rolled[:, 0] - rolled[:, 1]),
        fit([(1, turns, turns * body) for turns, body in loops], rolled[:, 1]),
    ]
    start, build_node, call, run_node, built, build_body_node, entered, run_turn, run_body_node = (
        itertools.chain(*(coefficients for coefficients, _ in fits))
    )
    return {
        "start": start,
        "build_node": build_node,
        "call": call,
        "run_node": run_node,
        "build_loop": built - start,
        "build_body_node": build_body_node,
        "enter_loop": entered - call,
        "run_turn": run_turn,
        "run_body_node": run_body_node,
        "worst_error": max(error for _, error in fits),
    }


if __name__ == "__main__":
    # An idle thread of a pool spins, which would count as work.
    tf.config.threading.set_inter_op_parallelism_threads(1)
    tf.config.threading.set_intra_op_parallelism_threads(1)
    os.environ["TF_NUM_INTEROP_THREADS"] = os.environ["TF_NUM_INTRAOP_THREADS"] = "1"
    # What importing TensorFlow left would be searched by every full collection.
    gc.freeze()
    tf.get_logger().setLevel("ERROR")
    if sys.argv[1] == "session":
        tf.compat.v1.disable_v2_behavior()
    builder = {"function": in_function, "session": in_session}[sys.argv[1]]
    for with_gradient in (False, True):
        print(json.dumps(costs(builder, with_gradient)), flush=True)
