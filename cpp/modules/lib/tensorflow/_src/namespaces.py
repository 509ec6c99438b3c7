"""`tf`, `tf.nn`, `tf.compat.v1` and the rest, which find their members in `tensorflow._exports`.

Nothing is imported until a program names it, so a small program loads little of the API.
"""

from __future__ import annotations

import sys
from typing import Any

import _run
import _tensorflow

from tensorflow._exports import tables

# The modules whose functions take dense tensors alone, unless `dispatch` is put before them.
_DENSE = (
    "array_ops bitwise clip_ops core elementwise fills functional_ops indexing linalg nn_ops "
    "raw_ops reductions segments strings"
).split()
# Parts of the names by which a program comes to have ragged, sparse or complex tensors.
_SIGNS_OF_COMPOUNDS = "agged", "sparse.", "SparseT", "strings.", "complex", "signal."

_namespaces: dict[str, Namespace] = {}
_dispatches = False
# What was handed out before then.
_plain: list[tuple[str, Any]] = []


class Namespace:
    """One level of the API. Its path starts with its version: "v1", "v2.math"."""

    def __init__(self, path: str) -> None:
        self.__name__ = "tensorflow" + path[2:]
        self._path = path

    def __getattr__(self, name: str) -> Any:
        value = _find(self._path, name)
        setattr(self, name, value)
        return value

    def __dir__(self) -> list[str]:
        return sorted(_names(self._path))

    @property
    def __all__(self) -> list[str]:
        return [name for name in dir(self) if not name.startswith("_")]

    def __repr__(self) -> str:
        return f"<module '{self.__name__}'>"


def namespace(path: str) -> Namespace:
    if path not in _namespaces:
        _namespaces[path] = Namespace(path)
    return _namespaces[path]


def _places(path: str, places: str) -> list[str]:
    """A row's namespaces, with `tf` spelled as the version of `path`."""
    return (" " + places).replace(" tf", " " + path[:2]).split()


def _is_within(place: str, path: str) -> bool:
    return f"{place}.".startswith(f"{path}.")


def _locate(path: str, name: str) -> Namespace | tuple[str, str] | None:
    """An inner namespace, or a member's module and own name. Nothing is imported."""
    if path.endswith(".compat") and name in ("v1", "v2"):
        return namespace(name)
    inner = f"{path}.{name}"
    for table in tables():
        for module, places, names in table:
            # A search for a substring passes over nearly every row, and costs little.
            if name in names and path in _places(path, places):
                for entry in names.split():
                    public, _, own = entry.partition("=")
                    if public == name:
                        return module, own
            if name in places and any(_is_within(each, inner) for each in _places(path, places)):
                return namespace(inner)
    return _old_place(path, name)


def _old_place(path: str, name: str) -> Namespace | None:
    """Keras and its parts, under the other names that they have had."""
    if name == "keras" and path.endswith((".python", ".contrib")):
        return namespace(path[:2] + ".keras")
    from tensorflow._exports.keras import OLD_PLACES

    is_old = name in OLD_PLACES.get(path[2:].removeprefix(".keras."), "").split()
    return namespace(path) if is_old else None


def _find(path: str, name: str) -> Any:
    found = _locate(path, name)
    if found is None:
        raise _run.unsupported(AttributeError(_explain_absence(path, name)))
    if isinstance(found, Namespace):
        return found
    member = _called(name, _member(*found, name))
    if type(member) not in (type(_find), type(len)):
        return member
    if vars(_load(found[0])).get("NODES_DIFFER"):
        member = _load("dispatch").approximate(f"tf{path[2:]}.{name}", member)
    if found[0] in _DENSE:
        if _dispatches:
            return _load("dispatch").dispatching(name, found[0], member)
        _plain.append((name, member))
    return member


def foresee(symbols: list[str]) -> None:
    """In `tf.add(tf.ragged.constant(...), 1)` the outer function is looked up first."""
    text = " ".join(symbols)
    if any(sign in text for sign in _SIGNS_OF_COMPOUNDS):
        start_dispatching()


def start_dispatching() -> None:
    """From now on, functions look for compound tensors among their arguments. That costs a call,
    which a program that has none is spared."""
    global _dispatches
    if _dispatches:
        return
    _dispatches = True
    for holder in *_namespaces.values(), sys.modules["tensorflow"]:
        for name, member in _plain:
            if vars(holder).get(name) is member:
                delattr(holder, name)


def exists(path: str, symbol: str) -> bool:
    for name in symbol.split("."):
        found = _locate(path, name)
        if not isinstance(found, Namespace):
            return found is not None
        path = found._path
    return True


def is_only_in_v1(symbol: str) -> bool:
    """Of a name below `tf`, such as "train.Saver"."""
    return not exists("v2", symbol) and exists("v1", symbol)


def _member(module: str, own: str, name: str) -> Any:
    if module != "raw_ops":
        return getattr(_load(module), own or name)
    return _load(module).plain_function(own) if own else _load(module).raw_op(name)


def _called(name: str, member: Any) -> Any:
    """Errors in a call name the function, and should use the name that the program did."""
    # Keras names losses and metrics after their functions.
    if type(member) is type(_called) and not member.__module__.startswith("keras."):
        member.__name__ = member.__qualname__ = name
    return member


def _load(module: str) -> Any:
    is_keras = module.startswith("keras.")
    whole = module.replace(".", "._src.", 1) if is_keras else "tensorflow._src." + module
    return __import__(whole, fromlist=["__name__"])


def _all_rows() -> list[tuple[str, str, str]]:
    return [row for table in tables() for row in table]


def _children(path: str) -> set[str]:
    prefix = path + "."
    return {
        place[len(prefix) :].partition(".")[0]
        for _, places, _ in _all_rows()
        for place in _places(path, places)
        if place.startswith(prefix)
    }


def _names(path: str) -> set[str]:
    found = _children(path)
    for _, places, names in _all_rows():
        if path in _places(path, places):
            found.update(entry.partition("=")[0] for entry in names.split())
    return found | {"v1", "v2"} if path.endswith(".compat") else found


def _explain_absence(path: str, name: str) -> str:
    spelled = "tf" + path[2:]
    absent = f"module 'tensorflow{path[2:]}' has no attribute '{name}'"
    if name.startswith("_"):
        return absent
    other = ("v1" if path.startswith("v2") else "v2") + path[2:]
    if name in _names(other) and name not in _children(other):
        return f"{absent} in TensorFlow {path[1]}. Did you mean: 'tf.compat.{other}.{name}'?"
    message = f"{absent}: graphloop does not support {spelled}.{name}"
    for child in sorted(_children(path)):
        if name in _names(f"{path}.{child}"):
            return f"{message}. Did you mean: '{spelled}.{child}.{name}'?"
    near = _tensorflow.nearest_name(name, sorted(_names(path)))
    return f"{message}. Did you mean: '{spelled}.{near}'?" if near else message
