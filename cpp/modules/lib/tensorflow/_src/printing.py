"""Ops that report from inside a graph: `tf.print`, `tf.Print` and `tf.Assert`."""

from __future__ import annotations

import sys
from typing import Any

import _tensorflow
from _tensorflow import convert, op, scope

from tensorflow._src import conds, nest
from tensorflow._src.core import is_tensor


class _Slot:
    """Stands for a tensor within the `repr` of a list or dict."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text


def _sorted_keys(value: Any) -> Any:
    """Orders dicts as `nest.flatten` does, so that slots and tensors correspond."""
    if isinstance(value, dict):
        return {key: _sorted_keys(value[key]) for key in sorted(value)}
    if nest.is_nested(value):
        return nest.like(value, [_sorted_keys(item) for item in value])
    return value


def _format(inputs: tuple[Any, ...], sep: str, summarize: int, name: str | None) -> Any:
    if any(isinstance(leaf, nest.Compound) for leaf in nest.flatten(inputs)):
        inputs = nest.map_structure(
            lambda leaf: leaf._printed(summarize) if isinstance(leaf, nest.Compound) else leaf,
            inputs,
        )
    leaves = nest.flatten(inputs)
    tensors = [leaf for leaf in leaves if is_tensor(leaf)]
    if len(inputs) == 1 and tensors and tensors[0] is inputs[0]:
        if tensors[0].dtype.name == "string" and tensors[0].shape.rank == 0:
            return tensors[0]
    text = repr([sep, *[leaf for leaf in leaves if not is_tensor(leaf)]])
    slot = _Slot("{}")
    while slot.text in text:
        slot.text = "{" + slot.text + "}"
    parts = nest.map_structure(lambda leaf: slot if is_tensor(leaf) else leaf, inputs)
    template = sep.join([p if isinstance(p, str) else repr(_sorted_keys(p)) for p in parts])
    return string_format(template, tensors, slot.text, summarize, name and name + "_format")


def string_format(
    template: str, inputs: Any, placeholder: str = "{}", summarize: int = 3, name: Any = None
) -> Any:
    tensors = [inputs] if is_tensor(inputs) else list(inputs)
    if template.count(placeholder) != len(tensors):
        raise ValueError(
            f"The template expects {template.count(placeholder)} tensors, but the inputs only has "
            f"{len(tensors)}."
        )
    attrs = {"template": template, "placeholder": placeholder, "summarize": summarize}
    return op("StringFormat", name, tensors, **attrs)


def print_v2(
    *inputs: Any,
    output_stream: Any = None,
    summarize: int = 3,
    sep: str = " ",
    end: str = "\n",
    name: str | None = None,
) -> Any:
    if output_stream is not None and output_stream not in (sys.stdout, sys.stderr):
        raise NotImplementedError(
            f"tf.print supports sys.stdout and sys.stderr as output_stream, got {output_stream!r}"
        )
    stream = "stdout" if output_stream is sys.stdout else "stderr"
    return op("PrintV2", name, _format(inputs, sep, summarize, name), output_stream=stream, end=end)


def print_v1(
    input_: Any,
    data: Any,
    message: str | None = None,
    first_n: int | None = None,
    summarize: int | None = None,
    name: str | None = None,
) -> Any:
    return op("Print", name, input_, data, message=message, first_n=first_n, summarize=summarize)


def assert_(condition: Any, data: Any, summarize: int | None = None, name: Any = None) -> Any:
    def check() -> Any:
        return op("Assert", "Assert", condition, list(data), summarize=summarize)

    if _tensorflow.executing_eagerly():
        return check()
    with scope(name, "Assert", condition, *data):
        if all([convert(item).dtype.name in ("string", "int32") for item in data]):
            return check()
        # Other data may live on a device, so TensorFlow fetches it only if the check fails.
        condition = convert(condition, None, "Condition")
        return conds.cond(condition, lambda: op("NoOp", None), check, name="AssertGuard").op
