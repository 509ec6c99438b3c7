"""Runs programs and their fixed versions on real TensorFlow: trials.py 1|2 TRIALS.json RESULTS

A trial has a `source`, a `fixed` source and its `commandLines`. RESULTS gets a JSON line for each
trial: for each command line, the outcomes of the two. One process runs many trials, since a fresh
TensorFlow takes longer over its first graph than these programs take in all.
"""

import contextlib
import gc
import io
import json
import os
import signal
import sys
import tempfile
import traceback
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "conformance"))
# The tensors are tiny, and a pool of threads for each session costs more than it saves.
os.environ["TF_NUM_INTEROP_THREADS"] = os.environ["TF_NUM_INTRAOP_THREADS"] = "1"

import record  # noqa: E402
import tensorflow as tf  # noqa: E402

TRIALS_PER_PROCESS = 200


def forget_last_program():
    tf.compat.v1.reset_default_graph()
    if tf.executing_eagerly():
        tf.config.run_functions_eagerly(False)
        # This also empties the cache of kernels, where seeded ops keep their place in a stream.
        tf.random.set_seed(None)


def outcome(path, args, builtins):
    forget_last_program()
    sys.argv = [path.name, *args]
    printed, error = io.StringIO(), None
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        try:
            with contextlib.redirect_stdout(printed):
                code = compile(path.read_text(), str(path), "exec")
                exec(code, {"__name__": "__main__", "__builtins__": builtins})
        except Exception as failure:
            error = f"{type(failure).__name__}: {' '.join(str(failure).split())[-300:]}"
    return {"stdout": printed.getvalue(), "error": error}


def outcomes(trial, builtins):
    with tempfile.TemporaryDirectory() as folder:
        # AutoGraph reads a function's source from its file.
        original, fixed = Path(folder, "original.py"), Path(folder, "fixed.py")
        original.write_text(trial["source"])
        fixed.write_text(trial["fixed"])
        pairs = []
        for args in trial["commandLines"]:
            before = outcome(original, args, builtins)
            pairs.append([before, None if before["error"] else outcome(fixed, args, builtins)])
        return pairs


def run_some(version, trials, results):
    tf.get_logger().setLevel("ERROR")
    tf.debugging.disable_traceback_filtering()
    builtins = record.tf1_builtins() if version == "1" else __builtins__
    for trial in trials:
        signal.alarm(record.SECONDS_PER_PROGRAM)
        print(json.dumps(outcomes(trial, builtins)), file=results, flush=True)


def main(version, trials_path, results_path):
    trials = json.loads(Path(trials_path).read_text())
    # What importing TensorFlow left would be searched by every full collection.
    gc.freeze()
    with open(results_path, "a") as results:
        while (done := len(Path(results_path).read_text().splitlines())) < len(trials):
            if os.fork() == 0:
                try:
                    run_some(version, trials[done : done + TRIALS_PER_PROCESS], results)
                except BaseException:
                    traceback.print_exc()
                    os._exit(1)
                os._exit(0)
            if os.wait()[1] != 0:
                # The trial that crashed or hung has no outcomes, and the rest go on.
                print("null", file=results, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
