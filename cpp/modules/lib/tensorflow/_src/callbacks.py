"""The Python functions that ops call as a graph runs, each known by a token: see exec/host_call.h.

A token with "/gradient" after it names the function's gradient. That takes the outputs and the
gradients of those that are floats, and gives one for each input that is a float.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _run
import _tracing
from _tensorflow import convert, error_class, executing_eagerly, op, pop_graph, push_graph

from tensorflow._src import autograph, fills

_GRADIENT = "/gradient"
# Any other error of Python's becomes an UnknownError.
_ERROR_NAMES = (
    (ValueError, "InvalidArgumentError"),
    (TypeError, "InvalidArgumentError"),
    (StopIteration, "OutOfRangeError"),
    (MemoryError, "ResourceExhaustedError"),
    (NotImplementedError, "UnimplementedError"),
)
_lasting: list[Callback] = []


class Callback:
    """Takes and gives lists of eager tensors. Its token serves for as long as it lives."""

    def __init__(self, function: Callable[[list[Any]], list[Any]], gradient: Any = None) -> None:
        self.function = function
        self.gradient = gradient

    def token(self) -> str:
        return f"taped_{_run.weak_key(self)}"

    def lasting_token(self) -> str:
        """For a node, or a dataset. It is the same in each run of the program."""
        _lasting.append(self)
        return f"pyfunc_{len(_lasting) - 1}"


def _function_of(token: str) -> Any:
    name, _, derivative = token.partition("/")
    kind, _, number = name.partition("_")
    callback = _lasting[int(number)] if kind == "pyfunc" else _run.weak_target(int(number))
    if not derivative:
        return callback.function
    if derivative != _GRADIENT[1:] or callback.gradient is None:
        raise _run.unsupported(LookupError("graphloop cannot differentiate an op on the way."))
    return callback.gradient


def run(token: str, inputs: list[Any]) -> list[Any]:
    """What a kernel calls."""
    push_graph(None)
    try:
        return run_taped(token, inputs)
    finally:
        pop_graph()


def run_taped(token: str, inputs: list[Any]) -> list[Any]:
    """What is called in place of the op, where a tape goes through a graph op by op."""
    with autograph.Conversion(False):
        return _function_of(token)(inputs)


def as_op_error(error: Exception) -> Exception:
    """What an op raises when the program's function has raised this."""
    if _run.is_unsupported(error) or isinstance(error, error_class("OpError")):
        return error
    name = next((name for kind, name in _ERROR_NAMES if isinstance(error, kind)), "UnknownError")
    return _run.mistake(error_class(name)(None, None, f"{type(error).__name__}: {error}"))


def invalid(message: str) -> Exception:
    return error_class("InvalidArgumentError")(None, None, message)


def zeros_for(source: Any) -> Any:
    """Stands where a gradient is None, since a graph needs a tensor."""
    zeros = fills.zeros_like(source)
    zeros._stands_for_none = True
    return zeros


def record(inputs: list[Any], outputs: list[Any], gradient: Any) -> list[Any]:
    """Copies of `outputs`, which the open tapes take back to `inputs` by `gradient` alone."""
    copies = [convert(output.numpy(), output.dtype) for output in outputs]
    callback = Callback(list, gradient)
    for copy in copies:
        copy._callback = callback  # A tape keeps its tensors alive.
    _tracing.record_python_call(callback.token(), inputs, copies)
    return copies


def compute(name: str, kernel: Callable[..., Any], inputs: Any, specs: Any) -> Any:
    """One of TensorFlow's ops whose kernel is written here in Python.

    `kernel` takes each input as an array. `specs` is a (dtype, shape), or a list of them.
    """
    tensors = [convert(each) for each in inputs]
    listed = specs if isinstance(specs, list) else [specs]
    dtypes = [dtype for dtype, _ in listed]

    def function(tensors: list[Any]) -> list[Any]:
        results = kernel(*[tensor.__array__() for tensor in tensors])
        return list(map(convert, results if isinstance(specs, list) else [results], dtypes))

    # A gradient that TensorFlow has must not go missing in silence.
    floats = any(t.dtype.is_floating for t in tensors) and any("float" in str(d) for d in dtypes)
    if executing_eagerly():
        outputs = function(tensors)
        if floats and _tracing.is_taping():
            outputs = record(tensors, outputs, None)
    else:
        token = Callback(function).lasting_token()
        kind = "EagerPyFunc" if floats else "PyFuncStateless"
        outputs = op(kind, name, tensors, token=token, Tout=dtypes)
        for output, (_, shape) in zip(outputs, listed):
            output.set_shape(shape)
    return outputs if isinstance(specs, list) else outputs[0]
