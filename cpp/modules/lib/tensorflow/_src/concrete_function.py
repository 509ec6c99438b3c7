"""One trace of a tf.function: its graph, and how to call it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _tracing
from _tensorflow import SlicesCore, Tensor, VariableCore, error_class

from tensorflow._src import composite, core, nest, trace_types
from tensorflow._src.func_graphs import FuncGraph
from tensorflow._src.parameters import Parameters
from tensorflow._src.tensor_spec import Dims, TensorSpec, has_own_spec, type_spec_from_value
from tensorflow._src.trace_types import Signature


class ConcreteFunction:
    def __init__(self, name: str, parameters: Parameters, signature: Signature, shapes: Any):
        """Makes the graph's inputs, of `shapes`, which may be wider than the signature's own."""
        self.graph = FuncGraph(name, "trace")
        self.shapes: list[Dims] = shapes
        self._parameters = parameters
        self._keywords = signature.keywords
        self._key = signature.key
        self._names = parameters.names(len(signature.values), signature.keywords)
        self._spec_names = signature.spec_names
        self._variables: dict[int, Any] = {}
        leaves = iter(zip(signature.leaves, shapes))

        def stand_in(name: str, value: Any) -> Any:
            def replace(leaf: Any) -> Any:
                if has_own_spec(leaf):
                    spec = type_spec_from_value(leaf)
                    return spec._rebuild(
                        self._add_input(name, *next(leaves)) for _ in spec._parts()
                    )
                if hasattr(type(leaf), "__tf_tracing_type__"):
                    return leaf.__tf_tracing_type__(None).placeholder_value(None)
                if isinstance(leaf, SlicesCore):
                    return leaf._map(lambda _: self._add_input(name, *next(leaves)))
                return self._add_input(name, *next(leaves)) if trace_types.is_input(leaf) else leaf

            # A structure without tensors is rebuilt too, so the caller's own is never changed.
            return nest.map_structure(replace, value)

        with self.graph:
            self._arguments = list(map(stand_in, self._names, signature.values))

    def _add_input(self, name: str, leaf: Any, dims: Dims) -> Any:
        if isinstance(leaf, composite.Composite):
            return leaf._with_component(self.graph.add_input(leaf._component(), (), name))
        if not isinstance(leaf, VariableCore):
            name = self._spec_names.get(len(self.graph.inputs), name.lower())
            return self.graph.add_input(leaf.dtype.base_dtype, dims, name)
        from tensorflow._src import lifted_variables

        handle = self.graph.add_input(leaf, dims, name)
        return self._variables.setdefault(id(leaf), lifted_variables.stand_in(leaf, handle, dims))

    def trace(self, function: Callable[..., Any]) -> None:
        arguments = nest.map_structure(lambda leaf: leaf, self._arguments)
        positional = len(arguments) - len(self._keywords)
        with self.graph as graph:
            keywords = dict(zip(self._keywords, arguments[positional:]))
            graph.set_outputs(function(*arguments[:positional], **keywords))
        self._check_unchanged(arguments)
        captures = _tracing.captures(graph)
        self.captured_inputs = [outer for outer, _ in captures]
        graph.inputs += [inner for _, inner in captures]
        self._function = _tracing.Function(*graph.parts())
        self._rebuild = _rebuilder(graph.structured_outputs)

    def _check_unchanged(self, arguments: list[Any]) -> None:
        for name, before, after in zip(self._names, self._arguments, arguments):
            if list(map(id, nest.flatten(before))) != list(map(id, nest.flatten(after))):
                raise ValueError(
                    f"{self.graph.name}() should not modify its Python input arguments, but it "
                    f"changed '{name}'. Modifying a copy is allowed."
                )

    def call(self, tensors: list[Tensor]) -> Any:
        core.model_calls[0] += 1
        return self._rebuild(self._function.call(tensors + self.captured_inputs))

    def as_attribute(self, op_type: str, attribute: str, *inputs: Any, **attrs: Any) -> Any:
        """Makes an op that holds this function as an attribute."""
        return self._function.apply(op_type, attribute, *inputs, **attrs)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        """Takes the function's own arguments, or else just the graph's inputs."""
        try:
            return self.call_as_traced(args, kwargs)
        except TypeError:
            inputs = self.inputs[: len(self.shapes)]
            if kwargs or len(args) != len(inputs) or not all(isinstance(x, Tensor) for x in args):
                raise
            return self.call(_cast_like(inputs, args))

    def call_as_traced(self, args: Any, kwargs: dict[str, Any]) -> Any:
        """Python arguments were fixed by the trace, so they may be left out."""
        fixed = {
            name: value
            for name, value in list(zip(self._names, self._arguments))[len(args) :]
            if not any(map(trace_types.is_input, nest.flatten(value)))
        }
        values, keywords = self._parameters.bind(args, fixed | kwargs)
        if len(values) == len(self._arguments):
            signature = Signature(list(map(_cast_like, self._arguments, values)), keywords)
            if signature.key == self._key:
                return self.call(signature.tensors())
        raise TypeError(f"{self!r} was traced for other arguments than {args} and {kwargs}.")

    @property
    def name(self) -> bytes:
        return self._function.name.encode()

    @property
    def inputs(self) -> list[Tensor]:
        return self.graph.inputs

    @property
    def outputs(self) -> list[Tensor]:
        return self.graph.outputs

    @property
    def structured_outputs(self) -> Any:
        return self.graph.structured_outputs

    @property
    def structured_input_signature(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        def spec(leaf: Any) -> Any:
            if has_own_spec(leaf):
                return leaf._type_spec
            return TensorSpec.from_tensor(leaf, leaf.op.name) if isinstance(leaf, Tensor) else leaf

        specs = nest.map_structure(spec, self._arguments)
        positional = len(specs) - len(self._keywords)
        return tuple(specs[:positional]), dict(zip(self._keywords, specs[positional:]))

    def pretty_printed_signature(self, verbose: bool = True) -> str:
        return repr(self.function_type)

    @property
    def function_type(self) -> Any:
        from tensorflow._src.signature_text import FunctionType

        kinds = self._parameters, self._names
        return FunctionType(*kinds, self._arguments, self.graph, self.captured_inputs)

    @property
    def inference_fn(self) -> Any:
        return self.__call__

    @property
    def variables(self) -> tuple[Any, ...]:
        from tensorflow._src.resource_variables import ResourceVariable

        described: Any = [(each, _tracing.describe_handle(each)) for each in self.captured_inputs]
        return tuple(ResourceVariable.from_handle(each, *rest) for each, rest in described if rest)

    @property
    def trainable_variables(self) -> tuple[Any, ...]:
        return tuple(variable for variable in self.variables if variable.trainable)

    def __str__(self) -> str:
        return "ConcreteFunction " + self.pretty_printed_signature()

    def __repr__(self) -> str:
        return f"<ConcreteFunction {self.function_type} at 0x{id(self):X}>"


def _rebuilder(outputs: Any) -> Callable[[list[Tensor]], Any]:
    """What gives a call's results the structure of the trace's."""
    if outputs is None:
        return lambda results: None
    if isinstance(outputs, Tensor):
        return lambda results: results[0]
    if type(outputs) in (list, tuple) and all(isinstance(each, Tensor) for each in outputs):
        count, kind = len(outputs), type(outputs)
        return lambda results: kind(results[:count])
    return lambda results: composite.rebuild(outputs, results)


def _cast_like(traced: Any, value: Any) -> Any:
    def cast(expected: Any, leaf: Any) -> Any:
        if not isinstance(expected, (Tensor, nest.Compound)):
            return leaf
        if isinstance(leaf, Tensor) and leaf.dtype is not expected.dtype:
            message = (
                f"Expected a {expected.dtype.name} tensor, but got a {leaf.dtype.name} tensor."
            )
            raise error_class("InvalidArgumentError")(None, None, message)
        return trace_types.cast_to_spec(type_spec_from_value(expected), leaf)

    parts = map(cast, nest.flatten(traced), nest.flatten_up_to(traced, value))
    return nest.pack_sequence_as(traced, list(parts))
