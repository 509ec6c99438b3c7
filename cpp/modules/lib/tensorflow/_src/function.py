"""`tf.function`: keeps the traces of a Python function, and picks or makes one for each call."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _tensorflow
import _tracing

from tensorflow._src import autograph, variable_creation
from tensorflow._src.arguments import refuse
from tensorflow._src.concrete_function import ConcreteFunction
from tensorflow._src.parameters import Parameters, definition_of
from tensorflow._src.tensor_spec import TensorSpec, common_shape, is_subshape
from tensorflow._src.trace_types import PLAIN, Signature


class CallHistory:
    """The recent calls of all the tf.functions that were made from one definition."""

    def __init__(self) -> None:
        self.calls = 0
        self.traced_at: list[int] = []
        self.warnings = 0

    def note_trace(self, name: str) -> None:
        self.traced_at.append(self.calls)
        if len(self.traced_at) > 1:
            from tensorflow._src import retracing

            retracing.warn_if_frequent(self, name)


_histories: dict[Any, CallHistory] = {}
_run_eagerly = False


def run_functions_eagerly(run_eagerly: bool) -> None:
    global _run_eagerly
    _run_eagerly = bool(run_eagerly)


def functions_run_eagerly() -> bool:
    return _run_eagerly


def function(
    func: Callable[..., Any] | None = None,
    input_signature: Any = None,
    autograph: bool = True,
    jit_compile: bool | None = None,
    reduce_retracing: bool = False,
    experimental_implements: Any = None,
    experimental_autograph_options: Any = None,
    experimental_attributes: Any = None,
    experimental_relax_shapes: bool | None = None,
    experimental_compile: bool | None = None,
    experimental_follow_type_hints: bool | None = None,
) -> Any:
    refuse("tf.function", experimental_autograph_options=experimental_autograph_options)
    relaxes = bool(reduce_retracing or experimental_relax_shapes)
    compiles = bool(jit_compile or experimental_compile)

    def decorate(python_function: Callable[..., Any]) -> Function:
        return Function(python_function, input_signature, autograph, relaxes, compiles)

    return decorate if func is None else decorate(func)


class Function:
    def __init__(
        self, function: Any, input_signature: Any, converts: bool, relaxes: bool, compiles: bool
    ) -> None:
        if not callable(function):
            raise TypeError(f"{function!r} is not a callable object.")
        self._parameters = Parameters(function)
        self._declared = None
        if input_signature is not None:
            from tensorflow._src.input_signatures import InputSignature

            self._declared = InputSignature(input_signature, self._parameters)
        self.python_function = self.__wrapped__ = function
        self.input_signature = None if input_signature is None else tuple(input_signature)
        self.__name__ = getattr(function, "__name__", type(function).__name__)
        self.__doc__ = getattr(function, "__doc__", None)
        self._converts = converts
        self._relaxes = relaxes
        self._compiles = compiles
        self._log = _tracing.TraceLog(definition_of(function)[0])
        self._history = _histories.setdefault(self._log.definition, CallHistory())
        self._traces: list[ConcreteFunction] = []
        self._by_key: dict[Any, list[ConcreteFunction]] = {}
        self._chosen: dict[Any, ConcreteFunction] = {}
        self._repeated: dict[bytes | None, ConcreteFunction] = {}
        self._last_traced: Signature | None = None
        self._trace_count = 0
        self._methods: dict[int, Function] = {}

    def __get__(self, instance: Any, owner: Any = None) -> Function:
        """Each instance has a function of its own, with its own traces and variables."""
        if instance is None:
            return self
        if id(instance) not in self._methods:
            method = self.python_function.__get__(instance, owner)
            options = self.input_signature, self._converts, self._relaxes, self._compiles
            self._methods[id(instance)] = Function(method, *options)
        return self._methods[id(instance)]

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if _run_eagerly:
            return self.python_function(*args, **kwargs)
        key, tensors = _tracing.call_key(args, kwargs)
        concrete = self._repeated.get(key)
        if concrete is not None:
            self._history.calls += 1
            return concrete.call(tensors)
        signature = self._signature(args, kwargs)
        traces_before = self._trace_count
        concrete = self._concrete(signature)
        self._history.calls += 1
        if self._trace_count > traces_before:
            self._history.note_trace(self.__name__)
        elif key is not None and self._passes_on(signature, args, tensors):
            self._repeated[key] = concrete
        return concrete.call(signature.tensors())

    def _passes_on(self, signature: Signature, args: Any, tensors: list[Any]) -> bool:
        """Whether the trace takes the tensors of such a call as they are, and nothing else."""
        if not all(isinstance(value, PLAIN) for value in self._parameters.defaults.values()):
            return False
        # An input signature packs lists, and casts.
        if self._declared is not None and any(isinstance(arg, (list, tuple)) for arg in args):
            return False
        return [leaf.dtype for leaf in signature.leaves] == [each.dtype for each in tensors]

    def get_concrete_function(self, /, *args: Any, **kwargs: Any) -> ConcreteFunction:
        if self.input_signature is not None and not args and not kwargs:
            args = self.input_signature
        return self._concrete(self._signature(args, kwargs))

    def experimental_get_tracing_count(self) -> int:
        return self._trace_count

    _get_tracing_count = experimental_get_tracing_count

    def pretty_printed_concrete_signatures(self, verbose: bool = True) -> str:
        return "\n\n".join(trace.pretty_printed_signature() for trace in self._traces)

    def _signature(self, args: Any, kwargs: dict[str, Any]) -> Signature:
        if self._declared is not None:
            return self._declared.bind(args, kwargs)
        return Signature(*self._parameters.bind(args, kwargs))

    def _concrete(self, signature: Signature) -> ConcreteFunction:
        key = signature.key, _outermost_graph()
        exact = key, tuple(signature.shapes)
        concrete = self._chosen.get(exact)
        if concrete is None:
            alike = self._by_key.setdefault(key, [])
            concrete = _most_specific(alike, signature.shapes)
            if concrete is None:
                concrete = self._add_trace(signature, alike)
                alike.append(concrete)
                self._traces.append(concrete)
            self._chosen[exact] = concrete
        return concrete

    def _add_trace(self, signature: Signature, alike: list[ConcreteFunction]) -> ConcreteFunction:
        shapes = signature.shapes
        for other in alike if self._relaxes else ():
            shapes = list(map(common_shape, shapes, other.shapes))
        if any(size is None for dims in shapes for size in dims or [None]):
            # A partial shape may fit calls that chose a wider trace.
            self._chosen.clear()
            self._repeated.clear()
        creator = variable_creation.Creator(signature, allowed=self._last_traced is None)
        concrete = self._trace(signature, shapes, creator)
        if creator.lifted and _tensorflow.executing_eagerly():
            _trace_initialization(creator.lifted)
        if creator.created:
            concrete = self._trace(signature, shapes, variable_creation.Creator(signature, False))
        return concrete

    def _trace(self, signature: Signature, shapes: Any, creator: Any) -> ConcreteFunction:
        concrete = ConcreteFunction(self.__name__, self._parameters, signature, shapes)
        concrete.graph.is_compiled |= self._compiles
        with creator, autograph.Conversion(self._converts):
            concrete.trace(self.python_function)
        reason = "first", "", "", ""
        if self._last_traced is not None:
            from tensorflow._src import retracing

            names = self._parameters.names(len(signature.values), signature.keywords)
            reason = retracing.reason(self._last_traced, signature, names)
        self._log.add(concrete.graph, *reason)
        self._last_traced = signature
        self._trace_count += 1
        return concrete


def _trace_initialization(variables: list[Any]) -> None:
    """TensorFlow traces this to give new variables their values, which here they have."""

    def initialize_variables(values: list[Any]) -> None:
        for variable, value in zip(variables, values):
            variable.assign(value, read_value=False)

    specs = [TensorSpec(variable.shape, variable.dtype) for variable in variables]
    function(initialize_variables, autograph=False).get_concrete_function(specs)


def _outermost_graph() -> Any:
    """The tf.Graph that a trace made now would belong to. None for eager code and its traces."""
    graph = None if _tensorflow.executing_eagerly() else _tensorflow.default_graph()
    while graph is not None and graph.building_function:
        graph = graph.outer_graph
    return graph


def _fits(shapes: Any, general: Any) -> bool:
    return all(map(is_subshape, shapes, general))


def _most_specific(traces: list[ConcreteFunction], shapes: Any) -> ConcreteFunction | None:
    best = None
    for trace in traces:
        if _fits(shapes, trace.shapes) and (best is None or _fits(trace.shapes, best.shapes)):
            best = trace
    return best
