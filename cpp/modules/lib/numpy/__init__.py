"""NumPy. Each name is fetched from its home on first use, so that importing this parses little."""

from __future__ import annotations

from typing import Any

import _numpy
import _run

__version__ = "2.5.4"

pi = 3.141592653589793
e = 2.718281828459045
euler_gamma = 0.5772156649015329
inf = float("inf")
nan = float("nan")
newaxis = None

_SUBMODULES = ("exceptions", "linalg", "random", "testing")

_HOMES = {
    "_creation": "arange asanyarray ascontiguousarray asfarray asfortranarray copy empty_like eye "
    "frombuffer fromfunction fromiter fromstring full full_like geomspace identity indices "
    "linspace logspace meshgrid ones_like tri vander zeros_like",
    "_elementwise": "allclose array_equal array_equiv clip degrees divmod fix float_power isclose "
    "isneginf isposinf lcm modf nan_to_num radians real round sinc vectorize",
    "_files": "genfromtxt load loadtxt save savetxt savez",
    "_grids": "c_ ix_ mgrid ndenumerate ndindex ogrid r_ s_",
    "_joining": "append array_split block column_stack delete dsplit dstack hsplit hstack insert "
    "pad split stack vsplit vstack",
    "_picking": "apply_along_axis argwhere choose compress copyto count_nonzero diag diag_indices "
    "diagonal extract fill_diagonal flatnonzero nonzero place put put_along_axis putmask "
    "ravel_multi_index select take take_along_axis tril tril_indices triu triu_indices "
    "unravel_index",
    "_printing": "array2string array_repr array_str get_printoptions printoptions set_printoptions",
    "_products": "cross dot einsum inner kron outer tensordot trace vdot",
    "_quantiles": "bincount corrcoef cov digitize histogram median nanargmax nanargmin nanmax "
    "nanmean nanmedian nanmin nanprod nanstd nansum nanvar percentile quantile",
    "_series": "convolve correlate diff ediff1d gradient interp poly1d polyfit polyval trapezoid",
    "_shapes": "atleast_1d atleast_2d atleast_3d broadcast_arrays broadcast_shapes expand_dims "
    "flip fliplr flipud moveaxis ndim ravel repeat reshape resize roll rollaxis rot90 shape size "
    "squeeze swapaxes tile transpose",
    "_sorting": "argmax argmin argpartition argsort intersect1d isin lexsort partition "
    "searchsorted setdiff1d setxor1d sort union1d unique",
    "_statistics": "average cumprod cumsum mean ptp std var",
    "_types": "asscalar can_cast errstate finfo geterr iinfo isscalar issubdtype iterable "
    "promote_types seterr",
}

# Other spellings, with those that NumPy has dropped since TensorFlow 1.
_ALIASES = dict(
    pair.split("=")
    for pair in (
        "abs=absolute acos=arccos acosh=arccosh alltrue=all amax=max amin=min around=round "
        "asin=arcsin asinh=arcsinh atan=arctan atan2=arctan2 atanh=arctanh bitwise_not=invert "
        "bool_=bool bool8=bool byte=int8 concat=concatenate cumproduct=cumprod double=float64 "
        "float_=float64 half=float16 in1d=isin Inf=inf Infinity=inf infty=inf int_=int64 "
        "intc=int32 intp=int64 long=int64 longlong=int64 mod=remainder NaN=nan NAN=nan pow=power "
        "product=prod round_=round row_stack=vstack savez_compressed=savez short=int16 "
        "single=float32 sometrue=any string_=bytes_ trapz=trapezoid true_divide=divide "
        "ubyte=uint8 uint=uint64 unicode_=str_ ushort=uint16"
    ).split()
)
_BUILTINS = {"float": float, "int": int, "object": object, "str": str}


def _absent(module: str, name: str) -> AttributeError:
    """With `obj` and `name` set, the report suggests a near name."""
    error = AttributeError(
        f"module '{module}' has no attribute '{name}': graphloop does not support {module}.{name}"
    )
    error.obj, error.name = __import__(module, fromlist=["__name__"]), name
    return _run.unsupported(error)


def _find(name: str) -> Any:
    if name in _ALIASES:
        return globals().get(_ALIASES[name]) or _find(_ALIASES[name])
    if name == "__all__":
        # `from numpy import *` leaves Python's own builtins alone, as it did for TensorFlow 1.
        return [
            one for one in __dir__() if one not in ("abs", "bool", "max", "min", "pow", "round")
        ]
    if name in _BUILTINS:
        return _BUILTINS[name]
    if not name.startswith("_") and hasattr(_numpy, name):
        return getattr(_numpy, name)
    if name in _SUBMODULES:
        return __import__("numpy." + name, fromlist=["__name__"])
    for home, names in _HOMES.items():
        if f" {name} " in f" {names} ":
            return getattr(__import__("numpy." + home, fromlist=[name]), name)
    raise _absent("numpy", name)


def __getattr__(name: str) -> Any:
    # What is kept here hides builtins such as `all` and `float`, so these functions use none.
    value = globals()[name] = _find(name)
    return value


def __dir__() -> list[str]:
    names = ["e", "euler_gamma", "inf", "nan", "newaxis", "pi", *_SUBMODULES, *_ALIASES, *_BUILTINS]
    names += " ".join(_HOMES.values()).split()
    return sorted(names + [name for name in dir(_numpy) if not name.startswith("_")])
