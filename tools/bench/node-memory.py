"""Prints how many bytes TensorFlow's process holds for a node, once built and once it has run.

Each figure is the slope of the resident set between two sizes of one graph, so that what
TensorFlow takes to start is left out. Every size is measured in a process of its own.
"""

from __future__ import annotations

import gc
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

SIZES = 10_000, 50_000


def resident_bytes() -> int:
    gc.collect()
    kilobytes = subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])
    return 1024 * int(kilobytes)


def measure(place: str, body: str, nodes: int) -> dict[str, int]:
    import tensorflow as tf

    def chain(x: Any) -> Any:
        h = x
        graph = tf.compat.v1.get_default_graph()
        while graph.version < nodes:
            h = tf.tanh(h * x + 0.1) if body == "cell" else h * x
        return h

    if place == "function":
        traced = tf.function(chain, autograph=False).get_concrete_function(tf.TensorSpec([8]))
        built = resident_bytes()
        traced(tf.ones([8]))
        return {"built": built, "run": resident_bytes()}
    with tf.Graph().as_default():
        x = tf.ones([8]) if body == "constant" else tf.compat.v1.placeholder(tf.float32, [8])
        result = chain(x)
        built = resident_bytes()
        with tf.compat.v1.Session() as session:
            session.run(result, {} if body == "constant" else {x: [1.0] * 8})
            return {"built": built, "run": resident_bytes()}


def slopes(place: str, body: str) -> dict[str, float]:
    command = [sys.executable, str(Path(__file__)), place, body]
    small, large = (json.loads(subprocess.check_output([*command, str(n)])) for n in SIZES)
    return {key: (large[key] - small[key]) / (SIZES[1] - SIZES[0]) for key in small}


if __name__ == "__main__":
    os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
    place, body, *size = sys.argv[1:]
    print(json.dumps(measure(place, body, int(size[0])) if size else slopes(place, body)))
