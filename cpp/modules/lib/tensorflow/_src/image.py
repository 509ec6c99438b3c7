"""`tf.image`: resizing, and changes of type."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import as_dtype, convert, op, scope

from tensorflow._src import array_ops, elementwise
from tensorflow._src.arguments import refuse


class ResizeMethod:
    BILINEAR = "bilinear"
    NEAREST_NEIGHBOR = "nearest"


class ResizeMethodV1:
    BILINEAR = 0
    NEAREST_NEIGHBOR = 1


def _resizer(op_type: str) -> Callable[..., Any]:
    def resize(
        images: Any,
        size: Any,
        align_corners: bool = False,
        name: Any = None,
        half_pixel_centers: bool = False,
    ) -> Any:
        grid = {"align_corners": align_corners, "half_pixel_centers": half_pixel_centers}
        return op(op_type, name, images, size, **grid)

    return resize


resize_bilinear = _resizer("ResizeBilinear")
resize_nearest_neighbor = _resizer("ResizeNearestNeighbor")

_RESIZERS = {
    ResizeMethod.BILINEAR: resize_bilinear,
    ResizeMethodV1.BILINEAR: resize_bilinear,
    ResizeMethod.NEAREST_NEIGHBOR: resize_nearest_neighbor,
    ResizeMethodV1.NEAREST_NEIGHBOR: resize_nearest_neighbor,
}


def _resize(images: Any, size: Any, method: Any, name: Any, keep_same: bool, **grid: Any) -> Any:
    """Takes one image or a batch. With `keep_same`, images of the right size stay as they are."""
    if method not in _RESIZERS:
        raise NotImplementedError(f"graphloop does not support the resize method {method!r}")
    with scope(name, "resize", images, size):
        images = convert(images, name="images")
        if images.shape.rank not in (3, 4):
            raise ValueError("'images' must have either 3 or 4 dimensions.")
        is_single = images.shape.rank == 3
        batch = array_ops.expand_dims(images, 0) if is_single else images
        is_same = isinstance(size, (list, tuple)) and batch.shape.as_list()[1:3] == [
            None if elementwise.is_tensor(each) else each for each in size
        ]
        size = convert(size, "int32", "size")
        if not (keep_same and is_same and batch.shape[1:3].is_fully_defined()):
            batch = _RESIZERS[method](batch, size, **grid)
        return array_ops.squeeze(batch, [0]) if is_single else batch


def resize(
    images: Any,
    size: Any,
    method: str = ResizeMethod.BILINEAR,
    preserve_aspect_ratio: bool = False,
    antialias: bool = False,
    name: Any = None,
) -> Any:
    refuse("tf.image.resize", preserve_aspect_ratio=preserve_aspect_ratio, antialias=antialias)
    return _resize(images, size, method, name, False, half_pixel_centers=True)


def resize_v1(
    images: Any,
    size: Any,
    method: Any = ResizeMethodV1.BILINEAR,
    align_corners: bool = False,
    preserve_aspect_ratio: bool = False,
    name: Any = None,
) -> Any:
    refuse("tf.image.resize_images", preserve_aspect_ratio=preserve_aspect_ratio)
    return _resize(images, size, method, name, True, align_corners=align_corners)


def convert_image_dtype(image: Any, dtype: Any, saturate: bool = False, name: Any = None) -> Any:
    """Integers span their whole range, and floats the range from 0 to 1."""
    refuse("tf.image.convert_image_dtype", saturate=saturate)
    image, dtype = convert(image, name="image"), as_dtype(dtype)
    if image.dtype is dtype:
        return array_ops.identity(image, name)
    with scope(name, "convert_image", image) as name:
        if image.dtype.is_integer and dtype.is_integer:
            raise NotImplementedError("graphloop cannot convert images between integer types")
        if image.dtype.is_integer:
            return elementwise.multiply(elementwise.cast(image, dtype), 1 / image.dtype.max, name)
        if dtype.is_integer:
            image = elementwise.multiply(image, dtype.max + 0.5)
        return elementwise.cast(image, dtype, name)
