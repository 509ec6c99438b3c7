"""Lesser ops on numbers, each made of other ops or of a kernel in Python."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from _tensorflow import TensorShape, as_dtype, convert, op

from tensorflow._src import array_ops, dispatch, elementwise, fills, reductions, segments
from tensorflow._src.callbacks import compute, invalid

NODES_DIFFER = True


def bincount(
    arr: Any,
    weights: Any = None,
    minlength: Any = None,
    maxlength: Any = None,
    dtype: Any = "int32",
    name: Any = None,
    axis: Any = None,
    binary_output: bool = False,
) -> Any:
    def size(values: Any) -> Any:
        if (values < 0).any():
            raise invalid("Input arr must be non-negative!")
        return values.max() + 1 if values.size else 0

    arr = convert(arr)
    count = compute("Bincount", size, [arr], (arr.dtype, []))
    count = count if minlength is None else elementwise.maximum(count, minlength)
    count = count if maxlength is None else elementwise.minimum(count, maxlength)
    weights = fills.ones_like(arr, dtype) if weights is None else convert(weights)
    ids, rows = arr, 1
    if axis == -1 and arr.shape.rank == 2:
        rows = array_ops.shape(arr, arr.dtype)[0]
        ids = arr + fills.arange(rows)[:, None] * count
    counts = segments.unsorted_segment_sum(
        weights, array_ops.where(arr < count, ids, -1), count * rows
    )
    counts = counts if ids is arr else array_ops.reshape(counts, [rows, count])
    return elementwise.minimum(counts, 1) if binary_output else counts


def histogram_fixed_width_bins(
    values: Any, value_range: Any, nbins: Any = 100, dtype: Any = "int32", name: Any = None
) -> Any:
    values = convert(values)
    bounds = convert(value_range, values.dtype)
    shares = (values - bounds[0]) / (bounds[1] - bounds[0])
    count = elementwise.cast(nbins, shares.dtype)
    return elementwise.cast(
        op("ClipByValue", None, elementwise.floor(count * shares), 0, count - 1), "int32"
    )


def histogram_fixed_width(
    values: Any, value_range: Any, nbins: Any = 100, dtype: Any = "int32", name: Any = None
) -> Any:
    bins = histogram_fixed_width_bins(values, value_range, nbins)
    return segments.unsorted_segment_sum(fills.ones_like(bins, dtype), bins, nbins)


def searchsorted(
    sorted_sequence: Any, values: Any, side: str = "left", out_type: Any = "int32", name: Any = None
) -> Any:
    def kernel(edges: Any, values: Any) -> Any:
        rows = zip(edges.reshape(-1, edges.shape[-1]), values.reshape(-1, values.shape[-1]))
        return np.array([np.searchsorted(*row, side) for row in rows]).reshape(values.shape)

    edges = convert(sorted_sequence)
    values = convert(values, hint=edges.dtype)
    return compute(name or "LowerBound", kernel, [edges, values], (out_type, values.shape))


def repeat_each(data: Any, counts: Any, axis: int) -> Any:
    """`tf.repeat` with a count for each element."""

    def kernel(counts: Any, size: Any) -> Any:
        if counts.size not in (1, size) or (counts < 0).any():
            raise invalid(f"Cannot repeat {size} elements by the counts {counts}")
        return np.repeat(np.arange(size), counts)

    dispatch.note_approximation("tf.repeat")
    picks = compute("Repeat", kernel, [counts, array_ops.shape(data)[axis]], ("int64", [None]))
    return op("GatherV2", None, data, picks, axis)


def with_batch_indices(indices: Any, batch_dims: int) -> Any:
    """Puts its place in the batch before each of `gather_nd`'s indices."""
    dispatch.note_approximation("tf.gather_nd with batch_dims")
    indices = convert(indices)
    sizes, rank = array_ops.shape(indices, indices.dtype), len(indices.shape)
    places = [
        array_ops.reshape(fills.arange(sizes[axis]), [-1] + [1] * (rank - axis - 1))
        + 0 * indices[..., :1]
        for axis in range(batch_dims)
    ]
    return array_ops.concat([*places, indices], -1)


def _order_check(op_type: str) -> Callable[..., Any]:
    def check(x: Any, name: Any = None) -> Any:
        flat = array_ops.reshape(x, [-1])
        return reductions.reduce_all(op(op_type, None, flat[:-1], flat[1:]))

    return check


is_non_decreasing = _order_check("LessEqual")
is_strictly_increasing = _order_check("Less")


def broadcast_static_shape(shape_x: Any, shape_y: Any) -> TensorShape:
    if not TensorShape(shape_x) or not TensorShape(shape_y):
        return TensorShape(None)
    x, y = TensorShape(shape_x).as_list(), TensorShape(shape_y).as_list()
    pairs = list(zip([1] * (len(y) - len(x)) + x, [1] * (len(x) - len(y)) + y))
    if any(len(set(pair) - {1, None}) > 1 for pair in pairs):
        raise ValueError(f"Incompatible shapes for broadcasting: {shape_x} and {shape_y}")
    return TensorShape([b if a == 1 or (a is None and b != 1) else a for a, b in pairs])


def bitcast(input: Any, type: Any, name: Any = None) -> Any:
    input, dtype = convert(input), as_dtype(type)
    before = input.dtype.size

    def resized(shape: Any) -> Any:
        return (
            shape[:-1]
            if before < dtype.size
            else shape + [before // dtype.size] * (before > dtype.size)
        )

    def kernel(array: Any) -> Any:
        if before < dtype.size and array.shape[-1:] != (dtype.size // before,):
            raise invalid(
                f"Cannot bitcast shape {array.shape} from {input.dtype.name} to {dtype.name}"
            )
        return np.frombuffer(array.tobytes(), dtype.name).reshape(resized(list(array.shape)))

    return compute(name or "Bitcast", kernel, [input], (dtype, resized(input.shape)))


def _distance(a: list[Any], b: list[Any]) -> int:
    row = list(range(len(b) + 1))
    for i, item in enumerate(a, 1):
        above, row = row, [i]
        for j, other in enumerate(b):
            row.append(min(above[j] + (item != other), above[j + 1] + 1, row[-1] + 1))
    return row[-1]


def edit_distance(hypothesis: Any, truth: Any, normalize: bool = True, name: Any = None) -> Any:
    def kernel(*parts: Any) -> Any:
        sequences: dict[Any, tuple[list[Any], list[Any]]] = {}
        for side in 0, 1:
            for index, item in zip(parts[3 * side].tolist(), parts[3 * side + 1].tolist()):
                sequences.setdefault(tuple(index[:-1]), ([], []))[side].append(item)
        result = np.zeros(tuple(np.maximum(parts[2], parts[5])[:-1]))
        for index, (a, b) in sequences.items():
            result[index] = (
                _distance(a, b) / (len(b) if normalize else 1) if b or not normalize else np.inf
            )
        return result

    return compute(
        "EditDistance", kernel, hypothesis._components() + truth._components(), ("float32", None)
    )


def frame(
    signal: Any,
    frame_length: Any,
    frame_step: Any,
    pad_end: bool = False,
    pad_value: Any = 0,
    axis: int = -1,
    name: Any = None,
) -> Any:
    signal = convert(signal)
    rank = len(signal.shape)
    axis %= rank
    size = signal.shape[axis] or array_ops.shape(signal)[axis]
    if pad_end:
        paddings = [[0, frame_length if each == axis else 0] for each in range(rank)]
        signal = array_ops.pad(signal, paddings, constant_values=pad_value)
    starts = fills.arange(
        0, size if pad_end else elementwise.maximum(size - frame_length + 1, 0), frame_step
    )
    return op("GatherV2", None, signal, starts[:, None] + fills.arange(frame_length), axis)


def eigvalsh(tensor: Any, name: Any = None) -> Any:
    tensor = convert(tensor)
    return compute(
        name or "SelfAdjointEigV2", np.linalg.eigvalsh, [tensor], (tensor.dtype, tensor.shape[:-1])
    )


def slogdet(input: Any, name: Any = None) -> tuple[Any, Any]:
    determinant = op("MatrixDeterminant", None, elementwise.cast(input, "float64"))
    dtype = convert(input).dtype
    return elementwise.cast(elementwise.sign(determinant), dtype), elementwise.cast(
        elementwise.log(abs(determinant)), dtype
    )


def logdet(matrix: Any, name: Any = None) -> Any:
    return slogdet(matrix)[1]


def cross(a: Any, b: Any, name: Any = None) -> Any:
    def turned(x: Any, places: int) -> Any:
        return array_ops.roll(x, -places, -1)

    return turned(a, 1) * turned(b, 2) - turned(a, 2) * turned(b, 1)


def set_diag(input: Any, diagonal: Any, name: Any = None, k: Any = 0, align: Any = None) -> Any:
    from tensorflow._src.linalg import eye

    input = convert(input)
    rows, columns = input.shape[-2:]
    if rows is None or rows != columns or k != 0:
        raise NotImplementedError("graphloop sets only the main diagonal of square matrices")
    return array_ops.where(eye(rows) > 0, convert(diagonal, input.dtype)[..., None], input)


def saturate_cast(value: Any, dtype: Any, name: Any = None) -> Any:
    value, dtype = convert(value), as_dtype(dtype)
    if value.dtype.min < dtype.min:
        value = elementwise.maximum(value, dtype.min)
    if value.dtype.max > dtype.max:
        value = elementwise.minimum(value, dtype.max)
    return elementwise.cast(value, dtype)
