"""`InputSpec`: what a layer asks of the shapes of its inputs."""

from __future__ import annotations

from typing import Any

from tensorflow._src import nest

from keras._src import state


class InputSpec:
    def __init__(
        self,
        dtype: Any = None,
        shape: Any = None,
        ndim: int | None = None,
        max_ndim: int | None = None,
        min_ndim: int | None = None,
        axes: Any = None,
        allow_last_axis_squeeze: bool = False,
        name: str | None = None,
    ) -> None:
        self.dtype = None if dtype is None else state.dtype_name(dtype)
        self.shape = None if shape is None else state.dims(shape)
        self.ndim = ndim
        self.max_ndim = max_ndim
        self.min_ndim = min_ndim
        self.axes = axes or {}
        self.allow_last_axis_squeeze = allow_last_axis_squeeze
        self.name = name

    def _fault(self, tensor: Any) -> str | None:
        shape = state.dims(tensor.shape)
        rank = len(shape)
        found = f"found ndim={rank}. Full shape received: {shape}"
        if self.ndim not in (None, rank):
            return f"expected ndim={self.ndim}, {found}"
        if self.min_ndim is not None and rank < self.min_ndim:
            return f"expected min_ndim={self.min_ndim}, {found}"
        if self.max_ndim is not None and rank > self.max_ndim:
            return f"expected max_ndim={self.max_ndim}, {found}"
        if self.dtype is not None and self.dtype != state.dtype_name(tensor.dtype):
            return f"expected dtype={self.dtype}, found dtype={state.dtype_name(tensor.dtype)}"
        for axis, size in self.axes.items():
            if size is not None and shape[axis] not in (size, None):
                return (
                    f"expected axis {axis} of input shape to have value {size}, but received "
                    f"input with shape {shape}"
                )
        for wanted, size in zip(self.shape or (), shape):
            if None not in (wanted, size) and wanted != size:
                return f"expected shape={self.shape}, found shape={shape}"
        return None


def check(specs: Any, inputs: Any, layer: str) -> None:
    specs, tensors = nest.flatten(specs), nest.flatten(inputs)
    if len(specs) != len(tensors):
        raise ValueError(
            f'Layer "{layer}" expects {len(specs)} input(s), but it received {len(tensors)} input '
            f"tensors. Inputs received: {inputs}"
        )
    for index, (spec, tensor) in enumerate(zip(specs, tensors)):
        if not hasattr(tensor, "shape"):
            raise ValueError(f"Inputs to a layer should be tensors. Got '{tensor}' for '{layer}'.")
        is_ranked = getattr(tensor.shape, "rank", 0) is not None
        if spec is not None and is_ranked and (fault := spec._fault(tensor)):
            raise ValueError(
                f'Input {index} of layer "{layer}" is incompatible with the layer: {fault}'
            )
