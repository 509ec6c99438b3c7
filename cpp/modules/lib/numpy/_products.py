"""Products of vectors, matrices and tensors, all by way of `matmul`."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy._arguments import checked_axes, delivered


def dot(a: Any, b: Any, out: Any = None) -> Any:
    a, b = np.asarray(a), np.asarray(b)
    if a.ndim == 0 or b.ndim == 0:
        return np.multiply(a, b, out)
    axis = max(b.ndim - 2, 0)
    if a.shape[-1] != b.shape[axis]:
        left, right = (str(x.shape).replace(" ", "") for x in (a, b))
        raise ValueError(
            f"shapes {left} and {right} not aligned: "
            f"{a.shape[-1]} (dim {a.ndim - 1}) != {b.shape[axis]} (dim {axis})"
        )
    return delivered(a @ b if b.ndim <= 2 else tensordot(a, b, (-1, axis)), out)


def vdot(a: Any, b: Any) -> Any:
    return dot(np.ravel(a), np.ravel(b))


def inner(a: Any, b: Any) -> Any:
    if np.ndim(a) == 0 or np.ndim(b) == 0:
        return np.multiply(a, b)
    return tensordot(a, b, (-1, -1))[()]


def outer(a: Any, b: Any, out: Any = None) -> np.ndarray:
    return np.multiply(np.asarray(a).reshape(-1, 1), np.asarray(b).reshape(-1), out)


def _grouped(a: np.ndarray, *groups: list[int]) -> np.ndarray:
    """The array with each group of axes merged into one."""
    lengths = [np.prod([a.shape[axis] for axis in group], dtype=int) for group in groups]
    return a.transpose([axis for group in groups for axis in group]).reshape(lengths)


def tensordot(a: Any, b: Any, axes: Any = 2) -> np.ndarray:
    a, b = np.asarray(a), np.asarray(b)
    if not hasattr(axes, "__len__"):
        axes = range(-axes, 0), range(axes)
    summed_a, summed_b = checked_axes(axes[0], a.ndim), checked_axes(axes[1], b.ndim)
    if [a.shape[axis] for axis in summed_a] != [b.shape[axis] for axis in summed_b]:
        raise ValueError("shape-mismatch for sum")
    free_a = [axis for axis in range(a.ndim) if axis not in summed_a]
    free_b = [axis for axis in range(b.ndim) if axis not in summed_b]
    product = _grouped(a, free_a, summed_a) @ _grouped(b, summed_b, free_b)
    return product.reshape([a.shape[axis] for axis in free_a] + [b.shape[axis] for axis in free_b])


def kron(a: Any, b: Any) -> np.ndarray:
    a, b = np.array(a, ndmin=np.ndim(b)), np.array(b, ndmin=np.ndim(a))
    pairs = [[axis, a.ndim + axis] for axis in range(a.ndim)]
    return _grouped(np.multiply.outer(a, b), *pairs)


def cross(a: Any, b: Any) -> np.ndarray:
    a, b = np.asarray(a), np.asarray(b)
    if a.shape[-1:] != (3,) or b.shape[-1:] != (3,):
        raise ValueError("Both input arrays must be (arrays of) 3-dimensional vectors")
    following, preceding = [1, 2, 0], [2, 0, 1]
    return a[..., following] * b[..., preceding] - a[..., preceding] * b[..., following]


def trace(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: Any = None) -> Any:
    return np.diagonal(a, offset, axis1, axis2).sum(-1, dtype)


def _labels_of(term: str, ndim: int) -> str:
    """One letter an axis. Those under an ellipsis get digits, counted from its right end."""
    spare = ndim - len(term.replace("...", ""))
    labels = term.replace("...", "76543210"[8 - spare :])
    if spare < 0 or len(labels) != ndim:
        raise ValueError(f"einsum: the subscripts '{term}' do not fit {ndim} dimensions")
    return labels


def _reduced(a: np.ndarray, labels: str, needed: str) -> tuple[np.ndarray, str]:
    """Takes the diagonal of each repeated label, and sums over those that nothing else needs."""
    for label in labels:
        while labels.count(label) > 1:
            first, last = labels.index(label), labels.rindex(label)
            a = a.diagonal(0, first, last)
            labels = labels[:first] + labels[first + 1 : last] + labels[last + 1 :] + label
    summed = tuple(axis for axis, label in enumerate(labels) if label not in needed)
    return np.asarray(a.sum(summed, a.dtype)), "".join(label for label in labels if label in needed)


def _contracted(a: np.ndarray, left: str, b: np.ndarray, right: str, needed: str) -> Any:
    """Multiplies two operands as one batched matrix product."""
    lengths = dict(zip(left, a.shape))
    for label, length in zip(right, b.shape):
        lengths[label] = np.broadcast_shapes(lengths.get(label, 1), length)[0]
    a = np.broadcast_to(a, [lengths[label] for label in left])
    b = np.broadcast_to(b, [lengths[label] for label in right])
    batch = [label for label in left if label in right and label in needed]
    summed = [label for label in left if label in right and label not in needed]
    rows = [label for label in left if label not in right]
    columns = [label for label in right if label not in left]
    a = _grouped(a, *[[left.index(label) for label in group] for group in (batch, rows, summed)])
    b = _grouped(
        b, *[[right.index(label) for label in group] for group in (batch, summed, columns)]
    )
    labels = "".join(batch + rows + columns)
    return (a @ b).reshape([lengths[label] for label in labels]), labels


def einsum(subscripts: str, *operands: Any, dtype: Any = None, optimize: Any = False) -> Any:
    inputs, arrow, output = subscripts.replace(" ", "").partition("->")
    if inputs.count(",") + 1 != len(operands):
        raise ValueError("einsum: the number of operands does not match the subscripts")
    dtype = dtype or np.result_type(*map(np.asarray, operands))
    arrays = [np.asarray(operand, dtype) for operand in operands]
    terms = [_labels_of(term, array.ndim) for term, array in zip(inputs.split(","), arrays)]
    every = "".join(terms)
    if not arrow:
        output = "..." + "".join(sorted(c for c in every if c.isalpha() and every.count(c) == 1))
    output = output.replace("...", "".join(digit for digit in "76543210" if digit in every))
    result, labels = _reduced(arrays[0], terms[0], output + "".join(terms[1:]))
    for i in range(1, len(arrays)):
        needed = output + "".join(terms[i + 1 :])
        result, labels = _contracted(
            result, labels, *_reduced(arrays[i], terms[i], needed + labels), needed
        )
    if sorted(labels) != sorted(output):
        raise ValueError(f"einsum: the output subscripts '{output}' do not fit the inputs")
    return result.transpose([labels.index(label) for label in output])[()]
