"""Random crops and flips of images."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import convert, scope

from tensorflow._src import array_ops, elementwise, random_ops
from tensorflow._src.conds import cond
from tensorflow._src.dependencies import with_dependencies
from tensorflow._src.image import checked_image
from tensorflow._src.printing import assert_
from tensorflow._src.reductions import reduce_all


def random_crop(value: Any, size: Any, seed: int | None = None, name: Any = None) -> Any:
    with scope(name, "random_crop", value, size) as name:
        value, size = convert(value, name="value"), convert(size, "int32", "size")
        shape = array_ops.shape(value)
        fits = assert_(
            reduce_all(shape >= size), ["Need value.shape >= size, got ", shape, size], 1000
        )
        shape = with_dependencies([fits], shape)
        choices = shape - size + 1
        draws = random_ops.uniform(array_ops.shape(shape), 0, size.dtype.max, size.dtype, seed)
        return array_ops.take_slice(value, draws % choices, size, name)


def _random_flip(axis: int, default_name: str) -> Callable[..., Any]:
    def flip_one(single: Any, seed: int | None, name: Any) -> Any:
        flips = elementwise.less(random_ops.uniform([], 0, 1.0, seed=seed), 0.5)
        return cond(
            flips, lambda: array_ops.reverse(single, [axis]), lambda: single, name=str(name)
        )

    def flip_each(batch: Any, seed: int | None) -> Any:
        count = array_ops.shape(batch)[0]
        draws = array_ops.reshape(random_ops.uniform([count], 0, 1.0, seed=seed), [count, 1, 1, 1])
        flips = elementwise.cast(elementwise.round_half_even(draws), batch.dtype)
        return flips * array_ops.reverse(batch, [axis + 1]) + (1 - flips) * batch

    def flip(image: Any, seed: int | None = None) -> Any:
        with scope(None, default_name, image) as name:
            image = checked_image(convert(image, name="image"))
            return flip_one(image, seed, name) if image.shape.rank == 3 else flip_each(image, seed)

    return flip


random_flip_left_right = _random_flip(1, "random_flip_left_right")
random_flip_up_down = _random_flip(0, "random_flip_up_down")
