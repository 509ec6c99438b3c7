"""What kind of thing an object is, and the parameters of a callable."""

from __future__ import annotations

import enum
import functools
import types
from collections import namedtuple
from collections.abc import Callable
from typing import Any

_VAR_POSITIONAL, _VAR_KEYWORD, _GENERATOR = 0x04, 0x08, 0x20

FullArgSpec = namedtuple(
    "FullArgSpec", "args varargs varkw defaults kwonlyargs kwonlydefaults annotations"
)


def isfunction(object: Any) -> bool:
    return isinstance(object, types.FunctionType)


def ismethod(object: Any) -> bool:
    return isinstance(object, types.MethodType)


def isclass(object: Any) -> bool:
    return isinstance(object, type)


def ismodule(object: Any) -> bool:
    return isinstance(object, types.ModuleType)


def isbuiltin(object: Any) -> bool:
    return isinstance(object, types.BuiltinFunctionType)


def isroutine(object: Any) -> bool:
    return isfunction(object) or ismethod(object) or isbuiltin(object)


def isgenerator(object: Any) -> bool:
    return isinstance(object, types.GeneratorType)


def isgeneratorfunction(obj: Any) -> bool:
    return hasattr(obj, "__code__") and bool(obj.__code__.co_flags & _GENERATOR)


def getmro(cls: type) -> tuple[type, ...]:
    return cls.__mro__


def getmembers(object: Any, predicate: Any = None) -> list[tuple[str, Any]]:
    members = [(name, getattr(object, name)) for name in dir(object) if hasattr(object, name)]
    return [member for member in members if predicate is None or predicate(member[1])]


def cleandoc(doc: str) -> str:
    first, *rest = doc.expandtabs().split("\n")
    margin = min([len(line) - len(line.lstrip()) for line in rest if line.strip()], default=0)
    return "\n".join([first.lstrip(), *[line[margin:] for line in rest]]).strip("\n")


def getdoc(object: Any) -> str | None:
    doc = getattr(object, "__doc__", None)
    return cleandoc(doc) if isinstance(doc, str) else None


def unwrap(func: Any) -> Any:
    while hasattr(func, "__wrapped__"):
        func = func.__wrapped__
    return func


class _empty:
    """No default, or no annotation."""


class _ParameterKind(enum.IntEnum):
    POSITIONAL_ONLY = 0
    POSITIONAL_OR_KEYWORD = 1
    VAR_POSITIONAL = 2
    KEYWORD_ONLY = 3
    VAR_KEYWORD = 4

    def __str__(self) -> str:
        return self.name


class Parameter:
    """An annotation is the text that the program wrote."""

    empty = _empty
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = (
        _ParameterKind
    )

    def __init__(self, name: str, kind: Any, *, default: Any = _empty, annotation: Any = _empty):
        self.name, self.kind, self.default, self.annotation = name, kind, default, annotation

    def replace(self, **changes: Any) -> Parameter:
        return Parameter(**(vars(self) | changes))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Parameter) and vars(self) == vars(other)

    def __str__(self) -> str:
        text = {self.VAR_POSITIONAL: "*", self.VAR_KEYWORD: "**"}.get(self.kind, "") + self.name
        if self.annotation is not _empty:
            text += f": {self.annotation}"
        if self.default is not _empty:
            text += f"{'=' if self.annotation is _empty else ' = '}{self.default!r}"
        return text

    def __repr__(self) -> str:
        return f'<Parameter "{self}">'


class BoundArguments:
    def __init__(self, signature: Signature, arguments: dict[str, Any]) -> None:
        self.signature = signature
        self.arguments = arguments

    def _split(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        args: list[Any] = []
        kwargs: dict[str, Any] = {}
        by_position = True
        for name, each in self.signature.parameters.items():
            by_position = by_position and name in self.arguments and each.kind < each.KEYWORD_ONLY
            if name in self.arguments:
                value = self.arguments[name]
                if by_position:
                    args += value if each.kind == each.VAR_POSITIONAL else [value]
                else:
                    kwargs |= value if each.kind == each.VAR_KEYWORD else {name: value}
        return tuple(args), kwargs

    args = property(lambda self: self._split()[0])
    kwargs = property(lambda self: self._split()[1])

    def apply_defaults(self) -> None:
        filled = {}
        for name, each in self.signature.parameters.items():
            default = {each.VAR_POSITIONAL: (), each.VAR_KEYWORD: {}}.get(each.kind, each.default)
            if (value := self.arguments.get(name, default)) is not _empty:
                filled[name] = value
        self.arguments = filled

    def __repr__(self) -> str:
        return f"<BoundArguments ({', '.join(f'{k}={v!r}' for k, v in self.arguments.items())})>"


class Signature:
    empty = _empty

    def __init__(self, parameters: Any = (), *, return_annotation: Any = _empty) -> None:
        self.parameters: dict[str, Parameter] = {each.name: each for each in parameters or ()}
        self.return_annotation = return_annotation

    def replace(self, *, parameters: Any = None) -> Signature:
        return Signature(self.parameters.values() if parameters is None else parameters)

    def bind(self, /, *args: Any, **kwargs: Any) -> BoundArguments:
        bound = self.bind_partial(*args, **kwargs)
        for name, each in self.parameters.items():
            is_variadic = each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
            if name not in bound.arguments and each.default is _empty and not is_variadic:
                raise TypeError(f"missing a required argument: '{name}'")
        return bound

    def bind_partial(self, /, *args: Any, **kwargs: Any) -> BoundArguments:
        arguments: dict[str, Any] = {}
        for name, each in self.parameters.items():
            is_named = name in kwargs and each.kind in (
                each.POSITIONAL_OR_KEYWORD,
                each.KEYWORD_ONLY,
            )
            if args and each.kind == each.VAR_POSITIONAL:
                arguments[name], args = args, ()
            elif args and each.kind < each.VAR_POSITIONAL:
                if is_named:
                    raise TypeError(f"multiple values for argument '{name}'")
                arguments[name], args = args[0], args[1:]
            elif is_named:
                arguments[name] = kwargs.pop(name)
            elif kwargs and each.kind == each.VAR_KEYWORD:
                arguments[name], kwargs = kwargs, {}
        if args:
            raise TypeError("too many positional arguments")
        if kwargs:
            raise TypeError(f"got an unexpected keyword argument '{next(iter(kwargs))}'")
        return BoundArguments(self, arguments)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Signature) and self.parameters == other.parameters

    def __str__(self) -> str:
        parts = [str(each) for each in self.parameters.values()]
        kinds = [each.kind for each in self.parameters.values()]
        if Parameter.KEYWORD_ONLY in kinds and Parameter.VAR_POSITIONAL not in kinds:
            parts.insert(kinds.index(Parameter.KEYWORD_ONLY), "*")
        if Parameter.POSITIONAL_ONLY in kinds:
            parts.insert(kinds.count(Parameter.POSITIONAL_ONLY), "/")
        return f"({', '.join(parts)})"

    def __repr__(self) -> str:
        return f"<Signature {self}>"


def _of_function(function: Any) -> list[Parameter]:
    code = function.__code__
    names, count = list(code.co_varnames), code.co_argcount
    kinds = [Parameter.POSITIONAL_ONLY] * code.co_posonlyargcount
    kinds += [Parameter.POSITIONAL_OR_KEYWORD] * (count - len(kinds))
    kinds += [Parameter.KEYWORD_ONLY] * code.co_kwonlyargcount
    kinds += [Parameter.VAR_POSITIONAL] * bool(code.co_flags & _VAR_POSITIONAL)
    kinds += [Parameter.VAR_KEYWORD] * bool(code.co_flags & _VAR_KEYWORD)
    last = function.__defaults__ or ()
    defaults = dict(zip(names[count - len(last) :], last)) | (function.__kwdefaults__ or {})
    notes = function.__annotations__
    parameters = [
        Parameter(
            name, kind, default=defaults.get(name, _empty), annotation=notes.get(name, _empty)
        )
        for name, kind in zip(names, kinds)
    ]
    return sorted(parameters, key=lambda each: int(each.kind))


def _without(parameters: list[Parameter], count: int) -> list[Parameter]:
    """What is left when `count` arguments have been given by position."""
    return parameters[min(count, sum(each.kind < each.VAR_POSITIONAL for each in parameters)) :]


def _of_partial(partial: Any, follows: bool) -> list[Parameter]:
    parameters, by_name = [], False
    for each in _without(_parameters(partial.func, follows), len(partial.args)):
        by_name = by_name or each.name in partial.keywords
        if by_name and each.kind != each.VAR_KEYWORD:
            if each.kind == each.VAR_POSITIONAL:
                continue
            default = partial.keywords.get(each.name, each.default)
            each = each.replace(kind=each.KEYWORD_ONLY, default=default)
        parameters.append(each)
    return parameters


def _parameters(obj: Any, follows: bool) -> list[Parameter]:
    if not callable(obj):
        raise TypeError(f"{obj!r} is not a callable object")
    if ismethod(obj):
        return _without(_parameters(obj.__func__, follows), 1)
    if isinstance(getattr(obj, "__signature__", None), Signature):
        return list(obj.__signature__.parameters.values())
    if follows and hasattr(obj, "__wrapped__"):
        return _parameters(obj.__wrapped__, follows)
    if isfunction(obj):
        return _of_function(obj)
    if isinstance(obj, functools.partial):
        return _of_partial(obj, follows)
    for method in [obj.__init__, obj.__new__] if isclass(obj) else [type(obj).__call__]:
        if isfunction(method):
            return _without(_parameters(method, follows), 1)
    if isclass(obj) and obj.__module__ != "builtins" and obj.__new__ is object.__new__:
        return []
    raise NotImplementedError(f"graphloop has no signature for the built-in {obj!r}")


def signature(obj: Callable[..., Any], *, follow_wrapped: bool = True) -> Signature:
    return Signature(_parameters(obj, follow_wrapped))


def getfullargspec(func: Any) -> Any:
    parameters = _parameters(func.__func__ if ismethod(func) else func, False)
    if not (isroutine(func) or isinstance(func, functools.partial)):
        parameters.insert(0, Parameter("self", Parameter.POSITIONAL_OR_KEYWORD))

    def defaults(*kinds: Any) -> dict[str, Any]:
        return {each.name: each.default for each in parameters if each.kind in kinds}

    positional = defaults(Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
    by_name = defaults(Parameter.KEYWORD_ONLY)
    return FullArgSpec(
        list(positional),
        next(iter(defaults(Parameter.VAR_POSITIONAL)), None),
        next(iter(defaults(Parameter.VAR_KEYWORD)), None),
        tuple(value for value in positional.values() if value is not _empty) or None,
        list(by_name),
        {name: value for name, value in by_name.items() if value is not _empty} or None,
        {each.name: each.annotation for each in parameters if each.annotation is not _empty},
    )


def getcallargs(func: Any, /, *args: Any, **kwargs: Any) -> dict[str, Any]:
    bound = signature(func).bind(*args, **kwargs)
    bound.apply_defaults()
    return bound.arguments
