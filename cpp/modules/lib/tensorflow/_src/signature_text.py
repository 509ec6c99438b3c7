"""A concrete function's signature as text, in TensorFlow's layout."""

from __future__ import annotations

from typing import Any

from _tensorflow import Tensor

from tensorflow._src.core import is_tensor
from tensorflow._src.parameters import Parameters
from tensorflow._src.tensor_spec import TensorSpec


def _type_text(value: Any) -> str:
    if is_tensor(value):
        return repr(TensorSpec.from_tensor(value))
    if isinstance(value, dict):
        return f"Dict[{', '.join(f'[{k!r}, {_type_text(v)}]' for k, v in value.items())}]"
    if isinstance(value, (list, tuple)):
        kind = "List" if isinstance(value, list) else "Tuple"
        return f"{kind}[{', '.join(map(_type_text, value))}]"
    return f"Literal[{value!r}]"


def describe(
    parameters: Parameters,
    names: list[str],
    arguments: list[Any],
    graph: Any,
    captures: list[Tensor],
) -> str:
    lines = ["Input Parameters:"]
    for name, value in zip(names, arguments):
        kind = "POSITIONAL_OR_KEYWORD" if name in parameters.positional else "KEYWORD_ONLY"
        lines.append(f"  {name} ({kind}): {_type_text(value)}")
    lines += ["Output Type:", f"  {_type_text(graph.structured_outputs)}", "Captures:"]
    lines += [f"  {id(tensor)}: {_type_text(tensor)}" for tensor in captures] or ["  None"]
    return "\n".join(lines)
