"""Runs the `>>>` examples of TensorFlow's and Keras's docstrings: docstrings.py RESULTS [EARLIER]

Each docstring becomes one program, which prints what a prompt would show. RESULTS gets the name,
source and output of those that end without an error. With EARLIER, the results of another process,
it gets only those that print the same again.
"""

import ast
import doctest
import gc
import inspect
import json
import os
import re
import signal
import sys
import tempfile
import warnings
from pathlib import Path

os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"
os.environ["TF_NUM_INTEROP_THREADS"] = os.environ["TF_NUM_INTRAOP_THREADS"] = "1"
warnings.simplefilter("ignore")

import keras  # noqa: E402
import numpy as np  # noqa: E402
import tensorflow as tf  # noqa: E402

LEFT_OUT = re.compile(
    r"\.(compat|raw_ops|experimental|distribute|lite|applications)\b|^keras\.(ops|src)\b|^tf\.keras"
)
PACKAGES = "tensorflow._api", "keras"
SECONDS_PER_PROGRAM = 30


def documented(root, name):
    """Each public function, class and method under `root`, by its shortest name."""
    pending, seen = [(name, root)], {id(root)}
    for path, owner in pending:
        for member in dir(owner):
            is_special = inspect.isclass(owner) and member.endswith("__")
            if (member.startswith("_") and not is_special) or LEFT_OUT.search(f"{path}.{member}"):
                continue
            value = getattr(owner, member, None)
            if inspect.ismodule(value) or (inspect.isclass(value) and inspect.ismodule(owner)):
                is_ours = inspect.isclass(value) or value.__name__.startswith(PACKAGES)
                if id(value) not in seen and is_ours:
                    seen.add(id(value))
                    pending.append((f"{path}.{member}", value))
            if not inspect.ismodule(value) and isinstance(value.__doc__, str):
                yield f"{path}.{member}", inspect.cleandoc(value.__doc__)


def program_of(docstring):
    """None if there is no example. An example that is meant to raise is left out."""
    try:
        examples = doctest.DocTestParser().get_examples(docstring)
        statements = [
            statement
            for example in examples
            if example.exc_msg is None
            for statement in ast.parse(example.source).body
        ]
    except (ValueError, SyntaxError):
        return None
    body = "".join(
        f"show({ast.unparse(each)})\n" if isinstance(each, ast.Expr) else f"{ast.unparse(each)}\n"
        for each in statements
    )
    if not body or re.search(r"get_file|load_data|https?:", body):
        return None
    # Files stay in the example's own folder.
    body = re.sub(r"(file://)?/tmp\b", ".", body)
    imports = "import numpy as np\nimport tensorflow as tf\n"
    imports += "import keras\n" * bool(re.search(r"(?<!\.)\bkeras\.", body))
    return (
        f"{imports}def show(value):\n    if value is not None:\n        print(repr(value))\n{body}"
    )


def programs():
    names = {}
    for root, name in (tf, "tf"), (keras, "keras"):
        for path, docstring in documented(root, name):
            if ">>>" in docstring and (source := program_of(docstring)):
                names.setdefault(source, path)
    return [{"name": name, "source": source} for source, name in names.items()]


def run_in_child(source, folder):
    os.chdir(tempfile.mkdtemp(dir=folder))
    tempfile.tempdir = folder
    # What TensorFlow's C++ logs is no part of the output.
    for stream in 1, 2:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    signal.alarm(SECONDS_PER_PROGRAM)
    np.random.seed()
    # AutoGraph reads a function's source from its file.
    path = Path(folder, "example.py")
    path.write_text(source)
    with open(Path(folder, "stdout"), "w") as sys.stdout:
        exec(compile(source, str(path), "exec"), {"__name__": "__main__"})


def output_of(source):
    """None if the program fails. Each has a process of its own, since many change settings."""
    with tempfile.TemporaryDirectory() as folder:
        if os.fork() == 0:
            try:
                run_in_child(source, folder)
                os._exit(0)
            finally:
                os._exit(1)
        return Path(folder, "stdout").read_text() if os.wait()[1] == 0 else None


def main(results_path, earlier_path=None):
    candidates = json.loads(Path(earlier_path).read_text()) if earlier_path else programs()
    gc.freeze()
    kept = []
    for program in candidates:
        stdout = output_of(program["source"])
        if stdout is not None and program.get("stdout", stdout) == stdout:
            kept.append(program | {"stdout": stdout})
    Path(results_path).write_text(json.dumps(kept))


if __name__ == "__main__":
    main(*sys.argv[1:])
