"""`tf.SparseTensor`: the indices and values of the elements that are not zero."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import TensorShape, as_dtype, constant_value, convert, op

from tensorflow._src import array_ops, core, dispatch, elementwise, indexing, nest
from tensorflow._src.tensor_spec import TensorSpec, TypeSpec, dims_of

# The dense functions that leave a zero as it is, and so act on the values alone.
_KEEP_ZERO = "abs cast erf negative sign sqrt square tanh".split()


class SparseTensor(nest.Compound):
    def __init__(self, indices: Any, values: Any, dense_shape: Any) -> None:
        self.indices = convert(indices, "int64", "indices")
        self.values = convert(values, None, "values")
        self.dense_shape = convert(dense_shape, "int64", "dense_shape")
        count, rank = self.indices.shape.with_rank(2).as_list()
        self.values.shape.with_rank(1).assert_is_compatible_with([count])
        rank = self.dense_shape.shape.merge_with([rank]).as_list()[0]
        known = constant_value(self.dense_shape)
        self.shape = TensorShape(known if known is not None else rank and [None] * rank)

    dtype = property(lambda self: self.values.dtype)

    def get_shape(self) -> TensorShape:
        return self.shape

    def eval(self, feed_dict: Any = None, session: Any = None) -> Any:
        return core._session_for(self.values, session).run(self, feed_dict)

    def with_values(self, new_values: Any) -> SparseTensor:
        result = SparseTensor(self.indices, new_values, self.dense_shape)
        result.shape = self.shape
        return result

    def _dense_values(self, dense: Any) -> Any:
        dispatch.note_approximation("Arithmetic on a SparseTensor")
        spread = array_ops.broadcast_to(convert(dense, self.dtype), self.dense_shape)
        return indexing.gather_nd(spread, self.indices)

    def __mul__(self, dense: Any) -> SparseTensor:
        return self.with_values(self.values * self._dense_values(dense))

    def __truediv__(self, dense: Any) -> SparseTensor:
        return self.with_values(self.values / self._dense_values(dense))

    def __repr__(self) -> str:
        parts = (
            f"indices={self.indices!s}, values={self.values!s}, dense_shape={self.dense_shape!s}"
        )
        return f"SparseTensor({parts})"

    @property
    def _type_spec(self) -> SparseTensorSpec:
        return vars(self).get("_declared") or SparseTensorSpec(self.shape, self.dtype)

    def _components(self) -> list[Any]:
        return [self.indices, self.values, self.dense_shape]

    def _rows(self) -> list[SparseTensor]:
        def row(index: int) -> SparseTensor:
            picks = array_ops.where(self.indices[:, 0] == index)[:, 0]
            parts = [indexing.gather(each, picks) for each in (self.indices[:, 1:], self.values)]
            return SparseTensor(parts[0], parts[1], self.dense_shape[1:])

        return [row(index) for index in range(int(self.dense_shape[0]))]

    @staticmethod
    def _dispatch(name: str, is_elementwise: bool, function: Any) -> Callable[..., Any]:
        if name in _KEEP_ZERO:
            return lambda x, *args, **kwargs: x.with_values(function(x.values, *args, **kwargs))
        if name == "shape":
            return lambda input, out_type="int32": elementwise.cast(input.dense_shape, out_type)
        if name == "size":
            return lambda input: elementwise.cast(op("Prod", None, input.dense_shape, 0), "int32")
        if name == "rank":
            return lambda input: array_ops.size(input.dense_shape)
        return dispatch.refuse(name, "SparseTensor")


dispatch.enlist(SparseTensor)


def placeholder(dtype: Any, shape: Any = None, name: Any = None) -> SparseTensor:
    known = TensorShape(shape)

    def part(label: str, dtype: Any, dims: list[Any]) -> Any:
        return array_ops.placeholder(dtype, dims, name and f"{name}/{label}")

    if known.rank is None:
        sizes = part("shape", "int64", [None])
    else:
        default = convert([-1 if size is None else size for size in known.as_list()], "int64")
        sizes = array_ops.placeholder_with_default(default, [known.rank], name and f"{name}/shape")
    values = part("values", dtype, [None])
    result = SparseTensor(part("indices", "int64", [None, known.rank]), values, sizes)
    result.shape = known
    return result


class SparseTensorSpec(TypeSpec):
    value_type = SparseTensor

    def __init__(self, shape: Any = None, dtype: Any = "float32") -> None:
        self.shape, self.dtype = TensorShape(shape), as_dtype(dtype)

    def _parts(self) -> list[TensorSpec]:
        rank = self.shape.rank
        return [
            TensorSpec([None, rank], "int64"),
            TensorSpec([None], self.dtype),
            TensorSpec([rank], "int64"),
        ]

    def _rebuild(self, tensors: Any) -> SparseTensor:
        result = SparseTensor(next(tensors), next(tensors), next(tensors))
        result.shape = result.shape.merge_with(self.shape)
        vars(result)["_declared"] = self
        return result

    def _kind(self) -> Any:
        return self.dtype, dims_of(self.shape)

    def _with_shape(self, shape: Any) -> Any:
        return SparseTensorSpec(shape, self.dtype)

    def _stack(self, rows: list[SparseTensor]) -> SparseTensor:
        indices = [
            array_ops.pad(row.indices, [[0, 0], [1, 0]], constant_values=n)
            for n, row in enumerate(rows)
        ]
        sizes = op("Max", None, [row.dense_shape for row in rows], 0)
        return SparseTensor(
            array_ops.concat(indices, 0),
            array_ops.concat([row.values for row in rows], 0),
            array_ops.concat([[len(rows)], sizes], 0),
        )

    def __repr__(self) -> str:
        return f"SparseTensorSpec({self.shape!r}, {self.dtype!r})"
