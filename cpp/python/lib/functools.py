"""Higher-order functions. The less common ones are in `_functools`, loaded on first use."""

from __future__ import annotations

from typing import Any

WRAPPER_ASSIGNMENTS = ("__module__", "__name__", "__qualname__", "__doc__")


def update_wrapper(wrapper: Any, wrapped: Any, assigned: Any = WRAPPER_ASSIGNMENTS) -> Any:
    for name in assigned:
        if hasattr(wrapped, name):
            setattr(wrapper, name, getattr(wrapped, name))
    wrapper.__dict__.update(getattr(wrapped, "__dict__", ()))
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped: Any, assigned: Any = WRAPPER_ASSIGNMENTS) -> Any:
    return lambda wrapper: update_wrapper(wrapper, wrapped, assigned)


class partial:
    def __init__(self, func: Any, /, *args: Any, **keywords: Any) -> None:
        if not callable(func):
            raise TypeError("the first argument must be callable")
        self.func, self.args, self.keywords = func, args, keywords

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return self.func(*self.args, *args, **{**self.keywords, **keywords})

    def __repr__(self) -> str:
        parts = [repr(each) for each in (self.func, *self.args)]
        parts += [f"{name}={value!r}" for name, value in self.keywords.items()]
        return f"functools.partial({', '.join(parts)})"


def reduce(function: Any, iterable: Any, /, *initial: Any) -> Any:
    items = iter(iterable)
    try:
        value = initial[0] if initial else next(items)
    except StopIteration:
        raise TypeError("reduce() of empty iterable with no initial value") from None
    for item in items:
        value = function(value, item)
    return value


def __getattr__(name: str) -> Any:
    import _functools

    if name not in _functools.__all__:
        raise AttributeError(f"module 'functools' has no attribute '{name}'")
    return getattr(_functools, name)
