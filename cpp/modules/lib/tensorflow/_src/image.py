"""`tf.image`: resizing, flips, and changes of scale and type."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import as_dtype, convert, op, scope

from tensorflow._src import array_ops, elementwise
from tensorflow._src.arguments import refuse
from tensorflow._src.core import is_tensor
from tensorflow._src.dependencies import with_dependencies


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
            None if is_tensor(each) else each for each in size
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


def _flip(axis_from_end: int, name: str) -> Callable[[Any], Any]:
    def flip(image: Any) -> Any:
        with scope(None, name, image):
            image = checked_image(convert(image, name="image"))
            return array_ops.reverse(image, [len(image.shape) - axis_from_end])

    return flip


def checked_image(image: Any) -> Any:
    if image.shape.rank is None or image.shape.rank < 3:
        raise ValueError(f"'image' (shape {image.shape}) must be at least three-dimensional.")
    return with_dependencies([], image)


flip_left_right = _flip(2, "flip_left_right")
flip_up_down = _flip(3, "flip_up_down")


def per_image_standardization(image: Any) -> Any:
    from tensorflow._src.reductions import reduce_mean, reduce_prod, reduce_std

    with scope(None, "per_image_standardization", image) as name:
        image = elementwise.cast(checked_image(convert(image, name="image")), "float32")
        pixels = reduce_prod(array_ops.shape(image)[-3:])
        mean, stddev = [measure(image, [-1, -2, -3], True) for measure in (reduce_mean, reduce_std)]
        stddev = elementwise.maximum(stddev, elementwise.rsqrt(elementwise.cast(pixels, "float32")))
        return elementwise.divide(image - mean, stddev, name)


def rgb_to_grayscale(images: Any, name: Any = None) -> Any:
    from tensorflow._src.contractions import tensordot

    with scope(name, "rgb_to_grayscale", images) as name:
        images = convert(images, name="images")
        gray = tensordot(convert_image_dtype(images, "float32"), [0.2989, 0.587, 0.114], [-1, -1])
        return convert_image_dtype(array_ops.expand_dims(gray, -1), images.dtype, name=name)


def convert_image_dtype(image: Any, dtype: Any, saturate: bool = False, name: Any = None) -> Any:
    """Integers span their whole range, and floats the range from 0 to 1."""
    image, dtype = convert(image, name="image"), as_dtype(dtype)
    if image.dtype is dtype:
        return array_ops.identity(image, name)
    narrow = elementwise.cast
    if saturate:
        from tensorflow._src.derived_ops import saturate_cast as narrow  # type: ignore[assignment]
    with scope(name, "convert_image", image) as name:
        if image.dtype.is_integer and dtype.is_integer:
            before, after = image.dtype.max + 1, dtype.max + 1
            if before > after:
                return narrow(elementwise.floordiv(image, before // after), dtype, name)
            return elementwise.multiply(narrow(image, dtype), after // before, name)
        if image.dtype.is_integer:
            return elementwise.multiply(elementwise.cast(image, dtype), 1 / image.dtype.max, name)
        if dtype.is_integer:
            return narrow(elementwise.multiply(image, dtype.max + 0.5), dtype, name)
        return elementwise.cast(image, dtype, name)
