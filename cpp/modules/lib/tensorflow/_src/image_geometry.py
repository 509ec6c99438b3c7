"""`tf.image`: crops, padding and turns, and the measures that compare neighbouring pixels."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import constant_value, convert

from tensorflow._src import array_ops, conds, elementwise, image, reductions, stateless_random
from tensorflow._src.core import is_tensor

NODES_DIFFER = True


def _with_sizes(value: Any) -> tuple[Any, Any, Any]:
    """One image or a batch, and its height and width: numbers, where they are known."""
    value = convert(value)
    if value.shape.rank not in (3, 4):
        raise ValueError(f"'image' (shape {value.shape}) must have either 3 or 4 dimensions.")
    known = value.shape.as_list()
    height, width = [array_ops.shape(value)[a] if known[a] is None else known[a] for a in (-3, -2)]
    return value, height, width


def _require(message: str, *numbers: Any) -> None:
    if any(not is_tensor(number) and number < 0 for number in numbers):
        raise ValueError(message)


def _larger(a: Any, b: Any) -> Any:
    return elementwise.maximum(a, b) if is_tensor(a) or is_tensor(b) else max(a, b)


def _sized(value: Any, height: Any, width: Any) -> Any:
    known = [None if is_tensor(size) else size for size in (height, width)]
    value.set_shape([*value.shape[:-3], *known, None])
    return value


def crop_to_bounding_box(
    image: Any, offset_height: Any, offset_width: Any, target_height: Any, target_width: Any
) -> Any:
    image, height, width = _with_sizes(image)
    spare = height - offset_height - target_height, width - offset_width - target_width
    _require("The box must lie within the image.", offset_height, offset_width, *spare)
    batch = len(image.shape) - 3
    begin, size = (
        [0] * batch + [offset_height, offset_width, 0],
        [-1] * batch + [target_height, target_width, -1],
    )
    return _sized(array_ops.take_slice(image, begin, size), target_height, target_width)


def pad_to_bounding_box(
    image: Any, offset_height: Any, offset_width: Any, target_height: Any, target_width: Any
) -> Any:
    image, height, width = _with_sizes(image)
    rows = [offset_height, target_height - offset_height - height]
    columns = [offset_width, target_width - offset_width - width]
    _require("The image must lie within the box.", *rows, *columns)
    paddings = [[0, 0]] * (len(image.shape) - 3) + [rows, columns, [0, 0]]
    return _sized(array_ops.pad(image, paddings), target_height, target_width)


def resize_with_crop_or_pad(image: Any, target_height: Any, target_width: Any) -> Any:
    image, height, width = _with_sizes(image)
    gains = target_height - height, target_width - width
    kept = [size - _larger(-gain, 0) for size, gain in zip((height, width), gains)]
    image = crop_to_bounding_box(image, *[_larger(-gain // 2, 0) for gain in gains], *kept)
    top, left = [_larger(gain // 2, 0) for gain in gains]
    return pad_to_bounding_box(image, top, left, target_height, target_width)


def central_crop(image: Any, central_fraction: float) -> Any:
    if not 0 < central_fraction <= 1:
        raise ValueError("central_fraction must be within (0, 1]")
    image, height, width = _with_sizes(image)

    def margin(size: Any) -> Any:
        if not is_tensor(size):
            return int((size - size * central_fraction) / 2)
        size = elementwise.cast(size, "float64")
        return elementwise.cast((size - size * central_fraction) / 2, "int32")

    top, left = margin(height), margin(width)
    return crop_to_bounding_box(image, top, left, height - 2 * top, width - 2 * left)


def transpose(image: Any, name: Any = None) -> Any:
    image = _with_sizes(image)[0]
    return array_ops.transpose(image, [1, 0, 2] if image.shape.rank == 3 else [0, 2, 1, 3])


def rot90(image: Any, k: Any = 1, name: Any = None) -> Any:
    from tensorflow._src.cases import switch_case

    image = _with_sizes(image)[0]
    turns: list[Callable[[], Any]] = [
        lambda: image,
        lambda: transpose(array_ops.reverse(image, [-2])),
        lambda: array_ops.reverse(image, [-3, -2]),
        lambda: array_ops.reverse(transpose(image), [-2]),
    ]
    known = constant_value(k)
    return switch_case(k % 4, turns) if known is None else turns[int(known) % 4]()


def _stateless_flip(flip: Callable[[Any], Any]) -> Callable[[Any, Any], Any]:
    def maybe_flip(image: Any, seed: Any) -> Any:
        image, draw = _with_sizes(image)[0], stateless_random.uniform
        if image.shape.rank == 3:
            return conds.cond(draw([], seed, 0, 1.0) < 0.5, lambda: flip(image), lambda: image)
        flips = draw(array_ops.shape(image)[:1], seed, 0, 1.0) > 0.5
        return array_ops.where(flips[:, None, None, None], flip(image), image)

    return maybe_flip


stateless_random_flip_left_right = _stateless_flip(image.flip_left_right)
stateless_random_flip_up_down = _stateless_flip(image.flip_up_down)


def stateless_random_crop(value: Any, size: Any, seed: Any, name: Any = None) -> Any:
    value, size = convert(value), convert(size, "int32")
    draws = stateless_random.uniform(array_ops.shape(size), seed, 0, size.dtype.max, "int32")
    return array_ops.take_slice(value, draws % (array_ops.shape(value) - size + 1), size)


def image_gradients(image: Any) -> tuple[Any, Any]:
    image, height, width = _with_sizes(image)
    steps = image[:, 1:] - image[:, :-1], image[:, :, 1:] - image[:, :, :-1]
    down, across = [pad_to_bounding_box(each, 0, 0, height, width) for each in steps]
    return down, across


def sobel_edges(image: Any) -> Any:
    padded = array_ops.pad(image, [[0, 0], [1, 1], [1, 1], [0, 0]], "REFLECT")
    down, across = padded[:, 2:] - padded[:, :-2], padded[:, :, 2:] - padded[:, :, :-2]
    down = down[:, :, :-2] + 2 * down[:, :, 1:-1] + down[:, :, 2:]
    return array_ops.stack([down, across[:, :-2] + 2 * across[:, 1:-1] + across[:, 2:]], -1)


def total_variation(images: Any, name: Any = None) -> Any:
    images = _with_sizes(images)[0]
    steps = images[..., 1:, :, :] - images[..., :-1, :, :], images[..., 1:, :] - images[..., :-1, :]
    down, across = [reductions.reduce_sum(abs(each), [-3, -2, -1]) for each in steps]
    return down + across


def psnr(a: Any, b: Any, max_val: Any, name: Any = None) -> Any:
    peak = elementwise.cast(max_val, convert(a).dtype)
    a, b, peak = [image.convert_image_dtype(each, "float32") for each in (a, b, peak)]
    error = reductions.reduce_mean(elementwise.square(a - b), [-3, -2, -1])
    return 10 * elementwise.log(peak * peak / error) / elementwise.log(10.0)
