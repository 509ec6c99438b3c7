"""Names for the interpreter's own classes, and `SimpleNamespace`."""

from __future__ import annotations

import sys
from typing import Any


class SimpleNamespace:
    def __init__(self, **values: Any) -> None:
        vars(self).update(values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SimpleNamespace) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"namespace({', '.join([f'{key}={value!r}' for key, value in vars(self).items()])})"


BuiltinFunctionType = type(len)
EllipsisType = type(...)
FunctionType = LambdaType = type(SimpleNamespace.__init__)
GeneratorType = type(each for each in "")
MethodType = type(SimpleNamespace().__repr__)
ModuleType = type(sys)
NoneType = type(None)
