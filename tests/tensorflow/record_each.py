"""Runs each program that is named, in a process of its own, on a TensorFlow that is imported once.

It is given to `python -c`, so that its own frames have no file and count as nobody's code.
"""

import builtins
import os
import sys
import warnings

os.environ.update(TF_CPP_MIN_LOG_LEVEL="3", TF_ENABLE_ONEDNN_OPTS="0")
warnings.simplefilter("ignore")
setup, *paths = sys.argv[1:]
recorder = {"__name__": "record"}
with open(setup) as file:
    exec(compile(file.read(), "<record>", "exec"), recorder)

for path in map(os.path.abspath, paths):
    if os.fork() == 0:
        with open(path) as file:
            source = recorder["as_python_3"](file.read())
        with open(path, "w") as file:
            file.write(source)
        os.chdir(os.path.dirname(path))
        sys.argv = [path]
        names = recorder["tf1_builtins"]() if ".tf1" in path else vars(builtins)
        try:
            exec(compile(source, path, "exec"), {"__name__": "__main__", "__builtins__": names})
        finally:
            os._exit(0)
    os.wait()
os._exit(0)
