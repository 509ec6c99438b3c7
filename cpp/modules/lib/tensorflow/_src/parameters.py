"""Matches a call's arguments to a Python callable's parameters, so that `f(1)`, `f(x=1)` and a
default of 1 all mean the same trace."""

from __future__ import annotations

import sys
from typing import Any

_VAR_POSITIONAL = 0x04
_VAR_KEYWORD = 0x08


def definition_of(function: Any) -> tuple[Any, int]:
    """The `def` or `lambda` behind a callable, if any, and how many arguments it has bound."""
    bound = 0
    if not hasattr(function, "__code__") and not hasattr(function, "__func__"):
        function, bound = (type(function).__call__ if callable(function) else None), 1
    if hasattr(function, "__func__"):
        function, bound = function.__func__, 1
    while hasattr(function, "__code__") and hasattr(vars(function).get("__wrapped__"), "__code__"):
        function = function.__wrapped__
    return (function, bound) if hasattr(function, "__code__") else (None, 0)


def _is_partial(function: Any) -> bool:
    functools = sys.modules.get("functools")
    return functools is not None and isinstance(function, functools.partial)


class Parameters:
    def __init__(self, function: Any) -> None:
        self.positional: list[str] = []
        self.keyword_only: list[str] = []
        self.defaults: dict[str, Any] = {}
        self.takes_more = self._takes_keywords = True
        applied: dict[str, Any] = {}
        given = 0
        while _is_partial(function):
            applied, given = function.keywords | applied, given + len(function.args)
            function = function.func
        definition, bound = definition_of(function)
        if definition is None:
            return
        code = definition.__code__
        names, count = list(code.co_varnames), code.co_argcount
        defaults = definition.__defaults__ or ()
        self.positional = names[:count][bound + given :]
        self.keyword_only = names[count : count + code.co_kwonlyargcount]
        self.defaults.update(zip(names[count - len(defaults) : count], defaults))
        self.defaults.update(definition.__kwdefaults__ or {})
        self.takes_more = bool(code.co_flags & _VAR_POSITIONAL)
        self._takes_keywords = bool(code.co_flags & _VAR_KEYWORD)
        # What follows a parameter that a partial gave by name can only be given by name.
        self.defaults.update(applied)
        while any(name in applied for name in self.positional):
            self.keyword_only.insert(0, self.positional.pop())
            self.takes_more = False

    def bind(self, args: Any, kwargs: dict[str, Any]) -> tuple[list[Any], list[str]]:
        """A value for every parameter, and the names of the last ones, which go by keyword."""
        values = list(args)
        if len(values) == len(self.positional) and not kwargs and not self.keyword_only:
            return values, []
        if len(values) > len(self.positional) and not self.takes_more:
            raise refusal("too many positional arguments")
        rest = dict(kwargs)
        for name in self.positional[: len(values)]:
            if name in rest:
                raise refusal(f"multiple values for argument '{name}'")
        for name in self.positional[len(values) :] + self.keyword_only:
            if name not in rest and name not in self.defaults:
                raise refusal(f"missing a required argument: '{name}'")
            values.append(rest.pop(name) if name in rest else self.defaults[name])
        if rest and not self._takes_keywords:
            raise refusal(f"got an unexpected keyword argument '{min(rest)}'")
        others = sorted(rest)
        return values + [rest[name] for name in others], self.keyword_only + others

    def takes(self, keyword: str) -> bool:
        return self._takes_keywords or keyword in self.positional + self.keyword_only

    def names(self, count: int, keywords: list[str]) -> list[str]:
        """A name for each of the `count` values that `bind` gave."""
        unnamed = count - len(self.positional) - len(keywords)
        return self.positional + [f"args_{index}" for index in range(unnamed)] + keywords


def refusal(reason: str) -> TypeError:
    return TypeError(f"Binding inputs to tf.function failed due to `{reason}`.")
