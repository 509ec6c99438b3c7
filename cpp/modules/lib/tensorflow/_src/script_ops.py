"""`tf.py_function` and `tf.numpy_function`: the program's Python, run each time that its op is."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import Tensor, as_dtype, convert, default_graph, executing_eagerly, op

from tensorflow._src import callbacks, composite, nest
from tensorflow._src.tape import GradientTape
from tensorflow._src.tensor_spec import TensorSpec, TypeSpec


def _decorator(make_op: Callable[..., Any], func: Any, *options: Any) -> Any:
    import functools

    def decorate(function: Any) -> Any:
        @functools.wraps(function)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            def by_position(*values: Any) -> Any:
                return function(*values[: len(args)], **dict(zip(kwargs, values[len(args) :])))

            return make_op(by_position, [*args, *kwargs.values()], *options)

        return wrapper

    return decorate if func is None else decorate(func)


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [] if value is None else [value]


def _call(function: Any, arguments: Any) -> Any:
    try:
        return function(*arguments)
    except Exception as error:
        raise callbacks.as_op_error(error) from error


def _results(outputs: list[Any], kinds: Any, operation: Any) -> Any:
    if not _listed(kinds):
        return [] if executing_eagerly() else operation
    return outputs if isinstance(kinds, (list, tuple)) else outputs[0]


class _EagerFunction:
    """It runs under a tape of its own. As in TensorFlow its gradient is that of the latest call."""

    def __init__(self, function: Any, arguments: list[Any], specs: list[Any]) -> None:
        self._function = function
        self._arguments = arguments
        self._specs = specs

    def __call__(self, inputs: list[Tensor]) -> list[Tensor]:
        with GradientTape(True, watch_accessed_variables=False) as tape:
            sources = [tensor for tensor in inputs if tensor.dtype.is_floating]
            tape.watch(sources)
            outputs = _call(self._outputs, [inputs])
        self._latest = tape, sources, outputs
        return outputs

    def _outputs(self, inputs: list[Tensor]) -> list[Tensor]:
        result = self._function(*composite.rebuild(self._arguments, inputs))
        if not self._specs:
            return []
        is_one = len(self._specs) == 1 and not isinstance(result, (list, tuple))
        results = [result] if is_one else list(result)
        if len(results) != len(self._specs):
            raise ValueError(f"It returns {len(results)} values, but expects {len(self._specs)}.")
        return [
            tensor
            for value, spec in zip(results, self._specs)
            for tensor in (
                [convert(value, spec.dtype)]
                if isinstance(spec, TensorSpec)
                else composite.to_tensors(value)
            )
        ]

    def gradient(self, tensors: list[Tensor]) -> list[Tensor]:
        tape, sources, outputs = self._latest
        targets = [tensor for tensor in outputs if tensor.dtype.is_floating]
        grads = tape.gradient(targets, sources, tensors[len(outputs) :], "zero")
        return [convert(grad) for grad in grads]


def py_function(func: Any = None, inp: Any = None, Tout: Any = None, name: Any = None) -> Any:
    if Tout is None:
        raise TypeError("Missing required argument: 'Tout'")
    if inp is None:
        return _decorator(py_function, func, Tout, name)
    arguments = [each if isinstance(each, nest.Compound) else convert(each) for each in inp]
    inputs = nest.flatten(arguments, expand_composites=True)
    specs = [
        each if isinstance(each, TypeSpec) else TensorSpec(None, each) for each in _listed(Tout)
    ]
    function = _EagerFunction(func, arguments, specs)
    if executing_eagerly():
        outputs, operation = _call(function._outputs, [inputs]), None
    else:
        token = callbacks.Callback(function, function.gradient).lasting_token()
        dtypes = [part.dtype for spec in specs for part in spec._parts()]
        outputs, operation = _add_op("EagerPyFunc", name, inputs, token, dtypes)
    remaining = iter(outputs)
    return _results([spec._rebuild(remaining) for spec in specs], Tout, operation)


def _add_op(kind: str, name: Any, inputs: list[Any], token: str, dtypes: list[Any]) -> Any:
    outputs = op(kind, name, inputs, token=token, Tout=dtypes)
    graph = default_graph()
    return outputs, None if outputs else graph._operation(graph.version - 1)


def _to_tensor(value: Any) -> Any:
    """A Python number has NumPy's type here."""
    import numpy as np

    return convert(value if isinstance(value, (str, bytes)) else np.array(value))


def numpy_function(
    func: Any = None, inp: Any = None, Tout: Any = None, stateful: bool = True, name: Any = None
) -> Any:
    if Tout is None:
        raise TypeError("Missing required argument: 'Tout'")
    if inp is None:
        return _decorator(numpy_function, func, Tout, stateful, name)
    if executing_eagerly():
        import numpy as np

        # Here TensorFlow heeds neither `Tout` nor the structure of the result.
        result = nest.flatten(func(*map(np.array, inp)))
        outputs = [each if each is None else convert(each) for each in result]
        return outputs[0] if len(outputs) == 1 else outputs
    inputs = [convert(each) for each in inp]
    dtypes = [as_dtype(each) for each in _listed(Tout)]

    def function(tensors: list[Tensor]) -> list[Tensor]:
        result = _call(func, [tensor.numpy() for tensor in tensors])
        return [_to_tensor(each) for each in _listed(result)] if dtypes else []

    token = callbacks.Callback(function).lasting_token()
    outputs, operation = _add_op(
        "PyFunc" if stateful else "PyFuncStateless", name, inputs, token, dtypes
    )
    return _results(outputs, Tout, operation)


def py_func(func: Any, inp: Any, Tout: Any, stateful: bool = True, name: Any = None) -> Any:
    return numpy_function(func, inp, Tout, stateful, name)
