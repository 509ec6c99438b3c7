"""Each call from the program to a library that is here. It is made for real when it can be."""

from __future__ import annotations

import itertools
import math
import sys
from typing import Any

import _sketching
import _tensorflow
from tensorflow._src import nest, variable_scope
from tensorflow._src.function import Function

from _sketch import foreign, lacking, thrift
from _sketch.opaque import Opaque, add_nodes, holds_opaque, leaves

_NATIVE_OPS = _tensorflow.constant, _tensorflow.constant_v1
_SEES_ANY_VALUE = isinstance, type, id, setattr, hasattr, getattr, callable, slice, str, repr
_KEEPS_LENGTH = list, tuple, sorted, reversed, iter
_LOADS_ARRAY = "load", "loadtxt", "genfromtxt", "fromfile"
_LOOKS_FOR_FILES = (
    "exists",
    "isfile",
    "isdir",
    "is_file",
    "is_dir",
    "glob",
    "iglob",
    "rglob",
    "walk",
)

_KERAS_STATE = "state", "variables", "saving", "utils", "datasets", "configs"
_FILLS_ARRAY = "zeros", "ones", "empty", "full"

_MANY_PIXELS = 2**22
_LARGE_NOISE = 1000
_noise: dict[str, Any] = {}

# One value for every unknown argument of a tf.function, so that none causes a new trace.
_ARGUMENT = Opaque("argument")
_ARGUMENT._symbolic = True


def call(callee: Any, /, *args: Any, **kwargs: Any) -> Any:
    if _sketching.is_users(callee):
        return thrift.call_imported(callee, args, kwargs)
    if isinstance(callee, Function):
        return call_traced(callee, args, kwargs)
    if callee is print or callee is sys.exit:
        return None
    if callee is isinstance and holds_opaque(args):
        return Opaque()
    name = str(getattr(callee, "__name__", "__call__"))
    owner = _owner(callee, name, args)
    module = str(getattr(callee, "__module__", "")) if owner is None else type(owner).__module__
    if "numpy" in sys.modules and vars(sys.modules["numpy"]).get(name) is callee:
        module = "numpy"  # A native function does not say so itself.
    if module.lstrip("_").partition(".")[0] == "tensorflow" or callee in _NATIVE_OPS:
        foreign.Seen.setup |= name in ("save", "restore")
        if name in ("save", "restore") and not _tensorflow.executing_eagerly():
            # It would run the graph, if the session and the checkpoint were here.
            _sketching.note_run(_tensorflow.default_graph())
        builds = lacking.builds_nodes(module.rpartition(".")[2], name, owner is not None)
        return _call_tensorflow(callee, name, builds, args, kwargs)
    if "keras._src" in f"{module} {getattr(callee, '__module__', '')}":
        # Its layers and models take unknown values themselves. Its functions are like TensorFlow's.
        is_op = owner is None and not module.endswith(_KERAS_STATE)
        is_op &= name != "function" or not _tensorflow.executing_eagerly()
        return _call_tensorflow(
            callee, name, is_op and lacking.builds_nodes("", name), args, kwargs
        )
    if module == "tqdm" and owner is None and args:
        # A loop is cut short by what it runs over, which a progress bar would hide.
        return call(range, *args) if name == "trange" else args[0]
    unknown = [each for each in (*args, *kwargs.values()) if isinstance(each, Opaque)]
    if unknown and name in _LOADS_ARRAY and module.startswith("numpy"):
        return _missing_input(name)
    if unknown and not _stores(callee, owner, module):
        return _result_of_builtin(callee, args, unknown[0])
    if module.startswith("numpy") and holds_opaque(args):
        return Opaque()
    if module.startswith("numpy.linalg") and args and getattr(args[0], "size", 0) >= _LARGE_NOISE:
        return Opaque()
    is_maker = module.startswith("numpy") and ("random" in module or name in _FILLS_ARRAY)
    if is_maker and (data := _data_set(args, kwargs)) is not None:
        return data
    try:
        if module.startswith("numpy.random"):
            return _draw(callee, name, args, kwargs)
        result = callee(*args, **kwargs)
    except (OSError, EOFError):
        return _missing_input(name)
    except Exception:
        if holds_opaque((args, kwargs)):
            return Opaque()
        raise
    if name in _LOOKS_FOR_FILES and not (result := _listed(result)):
        return _missing_input(name)
    return result


def _data_set(args: Any, kwargs: Any) -> Any:
    """A stack of images is not made, since preparing it would take longer than all the rest."""
    for shape in args, *args, *kwargs.values():
        is_shape = isinstance(shape, (list, tuple)) and all(type(size) is int for size in shape)
        if is_shape and len(shape) > 2 and math.prod(shape) >= _MANY_PIXELS:
            _sketching.assume("A large data set has unknown contents.")
            data: Any = Opaque("array()")
            data._loaded, data.shape, data.ndim = True, tuple(shape), len(shape)
            return data
    return None


def _draw(callee: Any, name: str, args: Any, kwargs: Any) -> Any:
    """A large array of noise is drawn once for each shape: nothing will be computed from it."""
    given = *args, *kwargs.values()
    key = name, [each for each in leaves(given) if isinstance(each, int)]
    if name in ("permutation", "choice", "shuffle"):
        return callee(*args, **kwargs)
    if (drawn := _noise.get(repr(key))) is None:
        drawn = callee(*args, **kwargs)
        if getattr(drawn, "size", 0) >= _LARGE_NOISE:
            _noise[repr(key)] = drawn
    return drawn


def _listed(found: Any) -> Any:
    return found if isinstance(found, bool) else list(found)


def _missing_input(name: str) -> Opaque:
    _sketching.assume("Files and input that are not here exist, with unknown contents.")
    result = Opaque(name + "()")
    result._loaded = name in _LOADS_ARRAY
    return result


def _owner(callee: Any, name: str, args: tuple[Any, ...]) -> Any:
    """The object whose method this is, or None. The VM may pass it as the first argument."""
    if isinstance(callee, type):
        return None
    if args and _is_method_of(callee, type(args[0]), name):
        return args[0]
    return callee if name == "__call__" else getattr(callee, "__self__", None)


def _is_method_of(function: Any, cls: type, name: str) -> bool:
    if getattr(cls, name, None) is function:
        return True
    # It may be known to the class by another name than its own.
    return str(getattr(function, "__qualname__", "")).startswith(cls.__name__ + ".")


def _stores(callee: Any, owner: Any, module: str) -> bool:
    """Whether it can take an opaque value as it would any other, as `list.append` can."""
    if module.startswith("numpy") or module == "pathlib":
        return False
    if owner is not None:
        return not isinstance(owner, str)
    return callee in _SEES_ANY_VALUE or (isinstance(callee, type) and module != "builtins")


def _result_of_builtin(callee: Any, args: tuple[Any, ...], unknown: Opaque) -> Any:
    if callee in _KEEPS_LENGTH or callee is int:
        return unknown
    if callee is zip and any(isinstance(each, (list, tuple)) for each in args):
        return zip(*[_endless(each) if isinstance(each, Opaque) else each for each in args])
    result = Opaque(unknown._label + ".size" if callee is len else unknown._label)
    result._counts = callee is range
    result._pairs = callee is enumerate
    result._length = unknown._length if callee in (enumerate, zip) else None
    result._symbolic = unknown._symbolic and callee in (zip, enumerate, next)
    return result


def _endless(unknown: Opaque) -> Any:
    return map(unknown._item, itertools.count())


def _call_tensorflow(callee: Any, name: str, builds: bool, args: Any, kwargs: Any) -> Any:
    """In a graph, unknown values go through the real ops as tensors of unknown shape."""
    if builds and _tensorflow.executing_eagerly() and holds_opaque((args, kwargs)):
        return Opaque(f"{name}()")
    if builds and any(type(each) is Opaque and each._loaded for each in (*args, *kwargs.values())):
        return add_nodes(name, "data")
    if name == "variable_scope" and args and isinstance(args[0], Opaque):
        args = "unknown", *args[1:]  # Its other arguments still say whether variables are reused.
    try:
        result = callee(*args, **kwargs)
        if name == "gradients":
            # An unknown op may well connect what seems unconnected.
            return [Opaque("gradient") if each is None else each for each in result]
        return result
    except Exception:
        is_lookup = name == "get_variable" and variable_scope.get_variable_scope().reuse is True
        return add_nodes(name) if builds and not is_lookup else Opaque(f"{name}()")


def call_traced(function: Function, args: Any, kwargs: Any) -> Any:
    """Traces as TensorFlow would. Running the trace is patched out."""

    def shared(value: Any) -> Any:
        return _ARGUMENT if isinstance(value, Opaque) else value

    try:
        if not holds_opaque((args, kwargs)):
            return function(*args, **kwargs)
        if function.input_signature is None:
            args, kwargs = nest.map_structure(shared, (args, kwargs))
            return function(*args, **kwargs)
        function.get_concrete_function()
    except Exception:
        _sketching.assume(f"A call to `{function.__name__}` could not be traced.")
    return add_nodes()
