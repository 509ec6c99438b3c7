"""How values are divided into rows: splits, lengths, row ids, and the indices that follow."""

from __future__ import annotations

from typing import Any

import numpy as np
from _tensorflow import constant_value, convert

from tensorflow._src import array_ops, elementwise, reductions
from tensorflow._src.callbacks import compute, invalid

NODES_DIFFER = True


def as_indices(value: Any, dtype: Any = None) -> Any:
    tensor = convert(value, hint=dtype or "int64")
    if not tensor.dtype.is_integer:
        raise ValueError(f"A row partition must have dtype int32 or int64, not {tensor.dtype.name}")
    return elementwise.cast(tensor, dtype) if dtype else tensor


def lengths_of(splits: Any) -> Any:
    return splits[1:] - splits[:-1]


def splits_of(lengths: Any) -> Any:
    return array_ops.concat([[0], reductions.cumsum(lengths)], 0)


def _places(lengths: Any) -> Any:
    """For each value, its place within its row."""
    return np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)


def columns_of(splits: Any) -> Any:
    return compute("RaggedRange", lambda s: _places(np.diff(s)), [splits], (splits.dtype, [None]))


def row_splits_to_segment_ids(splits: Any, name: Any = None, out_type: Any = None) -> Any:
    def kernel(splits: Any) -> Any:
        return np.repeat(np.arange(len(splits) - 1), np.diff(splits))

    splits = as_indices(splits)
    return compute(
        name or "RaggedSplitsToSegmentIds", kernel, [splits], (out_type or splits.dtype, [None])
    )


def segment_ids_to_row_splits(
    segment_ids: Any, num_segments: Any = None, out_type: Any = None, name: Any = None
) -> Any:
    def kernel(ids: Any, count: Any) -> Any:
        if (np.diff(ids) < 0).any() or (ids < 0).any() or (count >= 0 and (ids >= count).any()):
            raise invalid("Row ids must be sorted, and lie from 0 up to the number of rows.")
        rows = count if count >= 0 else ids.max() + 1 if len(ids) else 0
        return np.searchsorted(ids, np.arange(rows + 1))

    ids, count = as_indices(segment_ids), convert(-1 if num_segments is None else num_segments)
    known = None if num_segments is None else constant_value(count)
    spec = out_type or ids.dtype, [None if known is None else known + 1]
    return compute(name or "SegmentIdsToRaggedSplits", kernel, [ids, count], spec)


def checked(splits: Any, count: Any) -> Any:
    def kernel(splits: Any, count: Any) -> Any:
        if splits.ndim != 1 or not len(splits) or splits[0] or (np.diff(splits) < 0).any():
            raise invalid("Arguments to from_row_splits do not form a valid RaggedTensor")
        if splits[-1] != count:
            raise invalid("Arguments to _from_row_partition do not form a valid RaggedTensor")
        return splits

    return compute("RowPartition", kernel, [splits, count], (splits.dtype, splits.shape))


def ranges(starts: Any, limits: Any, deltas: Any = 1) -> list[Any]:
    """The splits and the values of one range for each row."""

    def kernel(*bounds: Any) -> list[Any]:
        starts, limits, deltas = [np.atleast_1d(each) for each in np.broadcast_arrays(*bounds)]
        if (deltas == 0).any():
            raise invalid("Requires delta != 0")
        lengths = np.maximum(-((starts - limits) // deltas), 0).astype("int64")
        values = np.repeat(starts, lengths) + _places(lengths) * np.repeat(deltas, lengths)
        return [np.cumsum([0, *lengths.tolist()]), values]

    bounds = [convert(each) for each in (starts, limits, deltas)]
    dtype = max([each.dtype for each in bounds], key=lambda each: (each.is_floating, each.size))
    rows = next((each.shape[0] for each in bounds if each.shape.rank), 1)
    specs = [("int64", [None if rows is None else rows + 1]), (dtype, [None])]
    return compute("RaggedRange", kernel, bounds, specs)


def sliced(splits: Any, key: slice) -> list[Any]:
    """The splits that are left when `key` is applied to each row, and the values that it picks."""
    bounds = key.start, key.stop, key.step

    def kernel(splits: Any, *given: Any) -> list[Any]:
        numbers = iter(given)
        part = slice(*[None if each is None else int(next(numbers)) for each in bounds])
        rows = [range(a, b)[part] for a, b in zip(splits.tolist(), splits[1:].tolist())]
        return [np.cumsum([0, *map(len, rows)]), [index for row in rows for index in row]]

    inputs = [splits, *[each for each in bounds if each is not None]]
    return compute(
        "RaggedGetItem", kernel, inputs, [(splits.dtype, splits.shape), ("int64", [None])]
    )


def broadcast(left: list[Any], right: list[Any], uniform: list[tuple[bool, bool]]) -> list[Any]:
    """Of two lists of nested splits: those of the result, and where each side's values go in it.

    An axis of one element stretches only if it is `uniform`, as the outermost is.
    """

    def kernel(*splits: Any) -> list[Any]:
        sides = [
            [np.array([0, len(side[0]) - 1]), *side] for side in (splits[:depth], splits[depth:])
        ]
        picks, results = [np.array([0]), np.array([0])], []
        for *pair, flags in zip(*sides, [(True, True), *uniform]):
            lengths = [np.diff(each)[pick] for each, pick in zip(pair, picks)]
            stretches = [flag and (np.diff(each) == 1).all() for flag, each in zip(flags, pair)]
            common = lengths[1] if stretches[0] else lengths[0]
            if not any(stretches) and not np.array_equal(*lengths):
                raise invalid("Unable to broadcast: dimension size mismatch")
            picks = [
                np.repeat(each[pick], common) + _places(common) * (not stretch)
                for each, pick, stretch in zip(pair, picks, stretches)
            ]
            results.append(np.cumsum([0, *common.tolist()]))
        return [*results[1:], *picks]

    depth = len(left)
    rows = [each[0].shape[0] for each in (left, right)]
    specs = [(left[0].dtype, [None])] * (depth + 2)
    specs[0] = left[0].dtype, [rows[1] if rows[0] in (2, None) and rows[1] != 2 else rows[0]]
    return compute("RaggedBroadcast", kernel, [*left, *right], specs)
