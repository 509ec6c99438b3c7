"""Holds graphloop's exported graphs against real TensorFlow: judge.py CASES.json

A case has a `program`, the `graphs` that graphloop exported for it, and perhaps the session `runs`
that graphloop made. Prints one JSON line a case, with its faults and how much was compared.
"""

import contextlib
import io
import json
import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "conformance"))

import numpy as np  # noqa: E402
import record  # noqa: E402
import tensorflow as tf  # noqa: E402


def described(node):
    """Control inputs are a set."""
    data = [name for name in node.input if not name.startswith("^")]
    return node.name, node.op, data, sorted(set(node.input) - set(data))


def graphs_of_tensorflow(program):
    """As in the recorder, the programs of compat/ choose their own API."""
    source = program.read_text()
    graphs, _, _ = record.watch_graphs(source, "<string>")
    scope = {"__name__": "__main__"}
    if program.parent.name != "compat":
        scope["__builtins__"] = record.tf1_builtins()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(SystemExit):
        exec(record.as_python_3(source), scope)
    return [graph.as_graph_def() for graph in graphs if graph.get_operations()]


def compare_nodes(ours, theirs, verdict):
    """Nodes are matched by name: within a loop or a cond the two make them in another order."""
    for mine, real in zip(ours, theirs, strict=True):
        in_order = (sorted(map(described, graph.node)) for graph in (mine, real))
        for got, wanted in zip(*in_order, strict=True):
            verdict["nodes"] += 1
            if got != wanted:
                verdict["faults"].append(f"{got}, not {wanted}")
                return


def replay(graph, runs, verdict):
    """Values that were drawn at random can agree only in shape."""
    kinds = " ".join(op.type for op in graph.get_operations())
    is_random = any(word in kinds for word in ("Random", "Truncated", "Shuffle", "Multinomial"))
    sessions = {}
    for run in runs:
        if run["session"] not in sessions:
            sessions[run["session"]] = tf.compat.v1.Session(graph=graph)
        results = sessions[run["session"]].run(run["fetches"], run["feeds"])
        for name, result, ours in zip(run["fetches"], results, run["values"], strict=True):
            if ours is None:
                continue
            verdict["values"] += 1
            flat, wanted = np.ravel(ours), np.ravel(result)
            if flat.shape != wanted.shape or not (
                is_random or np.allclose(flat, wanted, rtol=1e-4, atol=1e-5, equal_nan=True)
            ):
                verdict["faults"].append(f"{name} is {flat[:6]} here and {wanted[:6]} there")
                return


def judge(case):
    verdict = {"program": case["program"], "faults": [], "nodes": 0, "values": 0}
    try:
        ours = [tf.compat.v1.GraphDef.FromString(Path(p).read_bytes()) for p in case["graphs"]]
        if case["exact"]:
            compare_nodes(ours, graphs_of_tensorflow(Path(case["program"])), verdict)
        tf.compat.v1.disable_v2_behavior()
        for graph_def in ours:
            with tf.Graph().as_default() as graph:
                tf.import_graph_def(graph_def, name="")
        replay(graph, case["runs"], verdict)
    except Exception as failure:
        verdict["faults"].append(f"{type(failure).__name__}: {str(failure)[:400]}")
    return verdict


if __name__ == "__main__":
    for each in json.loads(Path(sys.argv[1]).read_text()):
        # A fork gives each case a TensorFlow that has run nothing.
        with tempfile.TemporaryDirectory() as folder:
            if os.fork() == 0:
                os.chdir(folder)
                print("verdict:", json.dumps(judge(each)), flush=True)
                os._exit(0)
            os.wait()
