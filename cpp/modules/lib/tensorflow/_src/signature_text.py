"""A concrete function's signature as text, in TensorFlow's layout."""

from __future__ import annotations

from typing import Any

from _tensorflow import Tensor

from tensorflow._src.core import is_tensor
from tensorflow._src.parameters import Parameters
from tensorflow._src.tensor_spec import TensorSpec, has_own_spec


def _type_text(value: Any) -> str:
    if has_own_spec(value):
        return repr(value._type_spec)
    if is_tensor(value):
        return repr(TensorSpec.from_tensor(value))
    if isinstance(value, dict):
        return f"Dict[{', '.join(f'[{k!r}, {_type_text(v)}]' for k, v in value.items())}]"
    if isinstance(value, (list, tuple)):
        kind = "List" if isinstance(value, list) else "Tuple"
        return f"{kind}[{', '.join(map(_type_text, value))}]"
    return f"Literal[{value!r}]"


class FunctionType:
    """Its `str` is one line, and its `repr` a table."""

    def __init__(
        self,
        parameters: Parameters,
        names: list[str],
        arguments: list[Any],
        graph: Any,
        captures: list[Tensor],
    ) -> None:
        self._positional = parameters.positional
        self._inputs = list(zip(names, map(_type_text, arguments)))
        self._output = _type_text(graph.structured_outputs)
        self._captures = captures

    def __str__(self) -> str:
        return f"({', '.join(f'{name}: {text}' for name, text in self._inputs)}) -> {self._output}"

    def __repr__(self) -> str:
        lines = ["Input Parameters:"]
        for name, text in self._inputs:
            kind = "POSITIONAL_OR_KEYWORD" if name in self._positional else "KEYWORD_ONLY"
            lines.append(f"  {name} ({kind}): {text}")
        lines += ["Output Type:", f"  {self._output}", "Captures:"]
        lines += [f"  {id(each)}: {_type_text(each)}" for each in self._captures] or ["  None"]
        return "\n".join(lines)
