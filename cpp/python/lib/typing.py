"""Type hints, which do nothing when a program runs. Each is made when it is first asked for."""

from __future__ import annotations

TYPE_CHECKING = False

_HINTS = """AbstractSet Annotated Any AnyStr BinaryIO Callable ClassVar Collection Concatenate
Container ContextManager Counter DefaultDict Deque Dict Final FrozenSet Generator Hashable IO
ItemsView Iterable Iterator KeysView List Literal LiteralString Mapping MutableMapping
MutableSequence MutableSet Never NoReturn NotRequired Optional OrderedDict Required Reversible Self
Sequence Set Sized SupportsFloat SupportsIndex SupportsInt Text TextIO Tuple Type TypeAlias
TypeGuard Union Unpack ValuesView"""
_HELPERS = "Generic NamedTuple NewType Protocol TypedDict get_type_hints"


class _Hint:
    def __init__(self, text: str) -> None:
        self._text = text

    def __repr__(self) -> str:
        return self._text

    def __getitem__(self, item: object) -> _Hint:
        items = item if isinstance(item, tuple) else (item,)
        names = [each.__name__ if isinstance(each, type) else repr(each) for each in items]
        return _Hint(f"{self._text}[{', '.join(names)}]")

    def __or__(self, other: object) -> _Hint:
        return _Hint("typing.Union")[self, other]

    __ror__ = __or__

    def __instancecheck__(self, instance: object) -> bool:
        import _typing

        return isinstance(instance, _typing.runtime_class(self._text))


def TypeVar(name: str, *constraints: object, **options: object) -> _Hint:
    return _Hint("~" + name)


def cast(hint: object, value: object) -> object:
    return value


def final(definition: object) -> object:
    return definition


ParamSpec = TypeVar
overload = override = runtime_checkable = no_type_check = final


def __getattr__(name: str) -> object:
    if name in _HINTS.split():
        globals()[name] = _Hint("typing." + name)
        return globals()[name]
    if name in _HELPERS.split():
        import _typing

        return getattr(_typing, name)
    if name == "__all__":
        return [*_HINTS.split(), *_HELPERS.split(), "TYPE_CHECKING", "TypeVar", "cast", "overload"]
    raise AttributeError(f"module 'typing' has no attribute '{name}'")
