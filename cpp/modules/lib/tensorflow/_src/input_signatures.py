"""The `input_signature` of a tf.function: which spec each parameter has, and what may be passed."""

from __future__ import annotations

from typing import Any

from _tensorflow import Tensor

from tensorflow._src import nest, trace_types
from tensorflow._src.parameters import Parameters, refusal
from tensorflow._src.tensor_spec import TensorSpec, TypeSpec
from tensorflow._src.trace_types import Signature


class InputSignature:
    """A parameter that is left without a spec is held to its default."""

    def __init__(self, specs: Any, parameters: Parameters) -> None:
        if not isinstance(specs, (list, tuple)):
            raise TypeError(f"input_signature must be either a tuple or a list, got {type(specs)}.")
        if not all(isinstance(spec, TypeSpec) for spec in nest.flatten(specs)):
            raise TypeError(
                f"input_signature must be a nested sequence of TensorSpecs, got {specs}."
            )
        self._parameters = parameters
        self._specs: dict[int, Any] = {}
        left = list(specs)
        for index, name in enumerate(parameters.positional):
            # The class does not exist yet, so TensorFlow knows a method by this name alone.
            if name == "self":
                continue
            if left:
                self._specs[index] = left.pop(0)
            elif name not in parameters.defaults:
                raise TypeError(f"input_signature missing type constraint for {name}")
        self._count = len(parameters.positional)
        while left and parameters.takes_more:
            self._specs[self._count] = left.pop(0)
            self._count += 1
        for name in parameters.keyword_only:
            if name not in parameters.defaults:
                raise TypeError(
                    f"Since input_signature is defined, keyword-only parameter `{name}` must have "
                    "a default value"
                )
        if (extra := len(left) - len(parameters.keyword_only)) > 0:
            raise TypeError(f"input_signature contains {extra} extra type constraints.")
        self._reaches_keywords = bool(left)

    def bind(self, args: Any, kwargs: dict[str, Any]) -> Signature:
        parameters = self._parameters
        values, keywords = parameters.bind(args, kwargs)
        self._check_count(len(values) - len(keywords), kwargs)
        declared = list(values)
        for index, name in enumerate(parameters.names(len(values), keywords)):
            if index in self._specs:
                declared[index] = self._specs[index]
                values[index] = _cast_to_specs(declared[index], values[index])
            elif name in parameters.defaults:
                declared[index] = values[index] = _like(parameters.defaults[name], values[index])
        signature, wanted = Signature(values, keywords), Signature(declared, keywords)
        signature.shapes, signature.spec_names = wanted.shapes, wanted.spec_names
        return signature

    def _check_count(self, positional: int, kwargs: dict[str, Any]) -> None:
        parameters = self._parameters
        if positional != self._count:
            raise refusal(f"{positional} positional arguments, where it takes {self._count}")
        if self._reaches_keywords:
            raise refusal("a keyword-only parameter cannot have a spec")
        by_name = parameters.keyword_only + ([] if parameters.takes_more else parameters.positional)
        for name in kwargs:
            if name not in by_name:
                raise refusal(f"got an unexpected keyword argument '{name}'")


def _cast_to_specs(specs: Any, value: Any) -> Any:
    parts = nest.flatten_up_to(specs, value)
    return nest.pack_sequence_as(
        specs, list(map(trace_types.cast_to_spec, nest.flatten(specs), parts))
    )


def _like(default: Any, value: Any) -> Any:
    if isinstance(default, Tensor):
        return trace_types.cast_to_spec(TensorSpec.from_tensor(default), value)
    if value is not default and Signature([value], []).key != Signature([default], []).key:
        raise refusal(f"Can not cast {value!r} to the default, {default!r}, as it has no spec")
    return value
