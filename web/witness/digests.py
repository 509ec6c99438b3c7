"""Boils a value down to what tells it from another, up to the rounding of floats."""

from __future__ import annotations

import hashlib
import sys
from typing import Any, Iterator

from .setting import OPS

BUCKETS = 251


def digest_of(array: Any) -> dict[str, Any]:
    """A float goes to JSON as text, which can also say `nan`."""
    numpy = sys.modules["numpy"]
    is_text = array.dtype.kind in "OSU"
    digest = {"dtype": "string" if is_text else array.dtype.name, "shape": list(array.shape)}
    if array.dtype.kind == "c":
        array = numpy.stack([array.real, array.imag])
    elif "float" not in array.dtype.name:
        exact = repr(array.tolist()).encode() if is_text else array.tobytes()
        first = [] if is_text else array.ravel()[:1].tolist()
        return {
            **digest,
            "hash": hashlib.sha256(exact).hexdigest()[:16],
            "sums": [*map(str, first)],
        }
    numbers = array.astype("float64").ravel()
    with numpy.errstate(all="ignore"):
        largest = numpy.abs(numbers[numpy.isfinite(numbers)]).max(initial=0)
        if numbers.size > BUCKETS:
            padding = numpy.zeros(-numbers.size % BUCKETS)
            numbers = numpy.concatenate([numbers, padding]).reshape(-1, BUCKETS).sum(axis=0)
    return {**digest, "largest": float(largest), "sums": [*map(repr, numbers.tolist())]}


def arrays_in(value: Any) -> Iterator[Any]:
    """What has no value yet, such as a tensor of a graph, gives none."""
    numpy = sys.modules["numpy"]
    if isinstance(value, (dict, list, tuple)):
        for item in [value[key] for key in value] if isinstance(value, dict) else value:
            yield from arrays_in(item)
    elif isinstance(value, (numpy.ndarray, numpy.generic, bool, int, float, bytes)):
        yield numpy.asarray(value)
    elif isinstance(value, sys.modules[OPS].EagerTensor):
        if value.dtype.is_numpy_compatible:
            yield numpy.asarray(value.numpy())
    elif type(value).__name__ in ("SparseTensor", "RaggedTensor", "IndexedSlices"):
        yield from arrays_in(value.values)
    elif type(value).__name__ == "History":
        yield from arrays_in(value.history)


def digests_of(value: Any) -> list[dict[str, Any]]:
    return [*map(digest_of, arrays_in(value))]
