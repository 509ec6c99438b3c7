"""Stands in for a Python with TensorFlow, and spares each job the seconds of importing that.

`warm_python.py serve SOCKET` imports it once. `warm_python.py SOCKET ARG...` then has that process
fork and run a script. A script named *.tf1.py gets the 1.x API. SPOIL, in the environment, is JSON
of two texts: wherever a job's files have the first, they are given the second before it starts.
"""

import array
import json
import os
import socket
import sys


def ask(address, arguments):
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(address)
        server.sendmsg([b"!"], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", [1, 2]))])
        job = {"arguments": arguments, "folder": os.getcwd(), "environment": dict(os.environ)}
        server.sendall(json.dumps(job).encode() + b"\n")
        status = server.recv(16)
    sys.exit(int(status or 143))


def spoil(old, new):
    for name in os.listdir():
        if name.endswith(".py"):
            with open(name) as file:
                text = file.read()
            if old in text:
                with open(name, "w") as file:
                    file.write(text.replace(old, new))


def run(job):
    import builtins
    import runpy
    import tempfile
    import types

    import tensorflow as tf

    os.chdir(job["folder"])
    os.environ.update(job["environment"])
    tempfile.tempdir, sys.dont_write_bytecode = None, True
    sys.stdout.reconfigure(line_buffering=True)
    if "SPOIL" in os.environ:
        spoil(*json.loads(os.environ["SPOIL"]))
    sys.path[:1] = os.environ["PYTHONPATH"].split(os.pathsep)
    sys.modules.pop("sitecustomize", None)
    __import__("sitecustomize")
    sys.argv = job["arguments"]
    if sys.argv[0] == "-m":
        sys.path.insert(0, os.getcwd())
        sys.argv = sys.argv[1:]
        return runpy._run_module_as_main(sys.argv[0])
    path = os.path.abspath(sys.argv[0])
    sys.path.insert(0, os.path.dirname(path))
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    if ".tf1" in path and tf.__version__ >= "2":
        tf.compat.v1.disable_v2_behavior()

        def import_v1(name, *args):
            return tf.compat.v1 if name == "tensorflow" else builtins.__import__(name, *args)

        main.__builtins__ = {**vars(builtins), "__import__": import_v1, "xrange": range}
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec"), vars(main))


def work_for(client):
    import atexit
    import threading
    import traceback

    _, [(_, _, files)], _, _ = client.recvmsg(1, socket.CMSG_LEN(8))
    for number, file in enumerate(array.array("i", files), 1):
        os.dup2(file, number)
    job = json.loads(client.makefile().readline())
    threading.Thread(target=lambda: client.recv(1) or os._exit(1), daemon=True).start()
    atexit._clear()
    status = 0
    try:
        run(job)
    except SystemExit as leaving:
        status = int(leaving.code or 0)
    except Exception:
        traceback.print_exc()
        status = 1
    atexit._run_exitfuncs()
    sys.stdout.flush()
    client.sendall(str(status).encode())
    os._exit(0)


def serve(address):
    import select
    import signal

    os.environ.update(TF_CPP_MIN_LOG_LEVEL="3", TF_ENABLE_ONEDNN_OPTS="0")
    __import__("tensorflow").keras.layers.Dense  # noqa: B018
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(address)
        server.listen()
        print("ready", flush=True)
        # It lives until its standard input is closed.
        while select.select([server, sys.stdin], [], [])[0] == [server]:
            client, _ = server.accept()
            if os.fork() == 0:
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                work_for(client)
            client.close()


if sys.argv[1] == "serve":
    serve(sys.argv[2])
else:
    ask(sys.argv[1], sys.argv[2:])
