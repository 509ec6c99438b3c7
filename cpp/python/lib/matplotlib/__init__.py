"""Stands in for matplotlib. Plots do not change a graph, so every call is taken and ignored."""

from __future__ import annotations

import sys
from typing import Any

import _run

_run.note("matplotlib is not available here: its calls are ignored and nothing is drawn.")


class _Ignored:
    """Any figure, axes, function or setting. It unpacks into `parts`, or else into itself."""

    def __init__(self, parts: list[_Ignored] | None = None) -> None:
        self._parts = parts or [self]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if name in ("flat", "flatten", "ravel"):
            flat = _Ignored([cell for row in self for cell in row])
            return flat if name == "flat" else lambda: flat
        return _subplots if name == "subplots" else _anything

    def __call__(self, *args: Any, **kwargs: Any) -> _Ignored:
        return _anything

    def __getitem__(self, key: object) -> _Ignored:
        is_part = isinstance(key, int) and 0 <= key < len(self)
        return self._parts[key] if is_part else _anything  # type: ignore[call-overload]

    def __setitem__(self, key: object, value: object) -> None:
        pass

    def __iter__(self) -> Any:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)

    def __enter__(self) -> _Ignored:
        return self

    def __exit__(self, *details: object) -> None:
        pass

    def __lt__(self, other: object) -> bool:
        return False

    __gt__ = __le__ = __ge__ = __lt__
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __call__

    def __repr__(self) -> str:
        return "<matplotlib, ignored>"


def _subplots(nrows: int = 1, ncols: int = 1, **options: Any) -> tuple[_Ignored, _Ignored]:
    row = _Ignored([_anything] * ncols)
    return _anything, row if nrows == 1 else _Ignored([row] * nrows)


def _attribute(name: str) -> Any:
    unpacked_sizes = {"hist": 3, "xlim": 2, "ylim": 2, "xticks": 2, "yticks": 2}
    if name in unpacked_sizes:
        return lambda *args, **kwargs: (_anything,) * unpacked_sizes[name]
    return getattr(_anything, name)


def _stand_in(name: str) -> Any:
    module: Any = type(sys)(name)
    module.__getattr__ = _attribute
    sys.modules[name] = module
    return module


_anything = _Ignored()
__getattr__ = _attribute
_SUBMODULES = """animation cm collections colors figure font_manager gridspec image lines mlab
patches pylab pyplot style ticker"""
globals().update({name: _stand_in("matplotlib." + name) for name in _SUBMODULES.split()})
