"""The rule that a tf.function may create variables only while it is first traced."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tensorflow._src import core, graphs
from tensorflow._src.trace_types import Signature


class Creator:
    """Within this block, it is asked for each new variable."""

    def __init__(self, signature: Signature, allowed: bool) -> None:
        self.created = False
        self.lifted: list[Any] = []
        self._signature = signature
        self._allowed = allowed

    def __enter__(self) -> None:
        core.variable_creators.append(self)

    def __exit__(self, *error: object) -> None:
        core.variable_creators.pop()

    def __call__(self, next_creator: Callable[..., Any], **arguments: Any) -> Any:
        if not self._allowed:
            raise ValueError(
                "tf.function only supports singleton tf.Variables created on the first call. Make "
                "sure the tf.Variable is only created once or created outside tf.function."
            )
        from tensorflow._src import variables

        self.created = True
        if not graphs.inside_function():
            return variables.build(**arguments)
        from tensorflow._src import lifted_variables

        self.lifted.append(lifted_variables.create(self._signature, **arguments))
        return self.lifted[-1]
