"""Imported by a learner's program while its goal is checked, to see where each answer comes from.

A number comes from Python if it is first seen going into a graph: as a constant, a feed, an argument
or a variable's value. It comes from the graph if it is first seen coming out.
"""

import json
import os
import sys
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow._src.concrete_function import ConcreteFunction
from tensorflow._src.sessions import BaseSession

# Each is a number and its tolerance.
with open("_answers.json") as file:
    answers: list[list[float]] = json.load(file)
folder = os.getcwd()
given_files = set(os.listdir(folder))
computed: set[int] = set()
passed_in: set[int] = set()
scanned: dict[Any, int] = {}


def answers_in(values: Any) -> set[int]:
    """An array also counts as its sum, which a program may as well take in NumPy."""
    found = set()
    for value in tf.nest.flatten(values):
        array = np.asarray(value)
        if array.dtype.kind in "iuf":
            for index, (answer, tolerance) in enumerate(answers):
                if any(np.any(abs(each - answer) <= tolerance) for each in (array, array.sum())):
                    found.add(index)
    return found


def note_inputs(graph: Any, values: Any) -> None:
    ops = graph.get_operations()
    new_ops, scanned[graph] = ops[scanned.get(graph, 0) :], len(ops)
    constants = [tf.get_static_value(op.outputs[0]) for op in new_ops if op.type == "Const"]
    passed_in.update(answers_in([constants, values]) - computed)


def watched_run(session: Any, fetches: Any, feed_dict: Any = None, *more: Any, **named: Any) -> Any:
    note_inputs(session.graph, list((feed_dict or {}).values()))
    results = run(session, fetches, feed_dict, *more, **named)
    computed.update(answers_in(results))
    return results


def watched_call(function: Any, tensors: list[Any]) -> Any:
    if not tf.executing_eagerly():
        return call(function, tensors)
    variables = [*function.variables, *(each for each in tensors if isinstance(each, tf.Variable))]
    numbers = [each for each in tensors + function.captured_inputs if each.dtype.is_floating]
    note_inputs(function.graph, [variables, numbers])
    results = call(function, tensors)
    computed.update(answers_in([results, variables]))
    return results


def report() -> None:
    files = sorted(set(os.listdir(folder)) - given_files)
    seen = {"computed": sorted(computed), "passedIn": sorted(passed_in), "files": files}
    print("\n" + json.dumps(seen), file=sys.stderr)


run, BaseSession.run = BaseSession.run, watched_run
call, ConcreteFunction.call = ConcreteFunction.call, watched_call
