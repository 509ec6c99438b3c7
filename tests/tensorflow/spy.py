"""Imported ahead of a program that runs on graphloop. Writes each session run to standard error."""

import json
import sys

import numpy as np
import tensorflow as tf

MOST_RUNS = 50
sessions = []
runs = []


def leaves(nest):
    if isinstance(nest, tf.IndexedSlices):
        return [nest.values, nest.indices, nest.dense_shape]
    if isinstance(nest, dict):
        return leaves(list(nest.values()))
    return (
        [leaf for item in nest for leaf in leaves(item)]
        if isinstance(nest, (list, tuple))
        else [nest]
    )


def name_of(key):
    return key if isinstance(key, str) else key.name


def fed(key, value):
    """A key may be a nest of tensors, with a like nest of values."""
    if isinstance(key, (list, tuple)):
        return [pair for part in zip(key, value) for pair in fed(*part)]
    return [(name_of(key), value if isinstance(value, str) else np.asarray(value).tolist())]


def plain(value):
    """Numbers as lists. Strings and operations have nothing to compare."""
    array = np.asarray(value) if isinstance(value, (np.ndarray, np.generic)) else None
    return array.tolist() if array is not None and array.dtype.kind in "biuf" else None


def spy_on(session_class):
    run = session_class.run

    def run_and_tell(self, fetches, feed_dict=None, *more, **options):
        if self not in sessions:
            sessions.append(self)
        if len(runs) >= MOST_RUNS:
            return run(self, fetches, feed_dict, *more, **options)
        results = run(self, fetches, feed_dict, *more, **options)
        runs.append(None)
        record = {
            "session": sessions.index(self),
            "fetches": [self.graph.as_graph_element(fetch).name for fetch in leaves(fetches)],
            "feeds": dict(fed(list(feed_dict or {}), list((feed_dict or {}).values()))),
            "values": [plain(value) for value in leaves(results)],
        }
        print("run:", json.dumps(record), file=sys.stderr)
        return results

    session_class.run = run_and_tell


spy_on(tf.compat.v1.Session)
spy_on(tf.compat.v1.InteractiveSession)
