"""`tf.image`: brightness, contrast, hue and saturation, and the colour spaces."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _run
from _tensorflow import convert, executing_eagerly, op

from tensorflow._src import (
    array_ops,
    callbacks,
    elementwise,
    random_ops,
    reductions,
    stateless_random,
)
from tensorflow._src.contractions import tensordot
from tensorflow._src.image import convert_image_dtype

NODES_DIFFER = True


def _in_floats(image: Any, change: Callable[[Any], Any]) -> Any:
    image = convert(image)
    is_float = image.dtype.name in ("float16", "float32")
    changed = change(image if is_float else convert_image_dtype(image, "float32"))
    return convert_image_dtype(changed, image.dtype, saturate=True)


def adjust_brightness(image: Any, delta: Any) -> Any:
    return _in_floats(image, lambda x: x + elementwise.cast(delta, x.dtype))


def adjust_gamma(image: Any, gamma: Any = 1, gain: Any = 1) -> Any:
    return _in_floats(image, lambda x: gain * x**gamma)


def _no_gradient(tensors: list[Any]) -> Any:
    raise _run.mistake(LookupError("gradient registry has no entry for: AdjustContrastv2"))


def adjust_contrast(images: Any, contrast_factor: Any) -> Any:
    def stretch(x: Any) -> Any:
        mean = reductions.reduce_mean(x, [-3, -2], True)
        result = (x - mean) * contrast_factor + mean
        # TensorFlow has no gradient for this op, and its guide shows the error.
        return callbacks.record([x], [result], _no_gradient)[0] if executing_eagerly() else result

    return _in_floats(images, stretch)


def rgb_to_hsv(images: Any, name: Any = None) -> Any:
    images = convert(images)
    red, green, blue = array_ops.unstack(images, 3, -1)
    value = reductions.reduce_max(images, -1)
    spread = value - reductions.reduce_min(images, -1)
    sixths = array_ops.where(
        elementwise.equal(red, value),
        green - blue,
        array_ops.where(
            elementwise.equal(green, value), blue - red + 2 * spread, red - green + 4 * spread
        ),
    )
    hue = elementwise.divide_no_nan(sixths, 6 * spread) % 1
    saturation = array_ops.where(value > 0, elementwise.divide_no_nan(spread, value), 0)
    return array_ops.stack([hue, saturation, value], -1)


def _pure_colour(hue: Any) -> Any:
    """Each channel's place between the least of the three and the greatest."""
    return op("ClipByValue", None, abs(6 * hue - [3, 2, 4]) * [1, -1, -1] + [-1, 2, 2], 0, 1)


def hsv_to_rgb(images: Any, name: Any = None) -> Any:
    hue, saturation, value = array_ops.split(convert(images), 3, -1)
    return (1 - saturation + saturation * _pure_colour(hue)) * value


def adjust_hue(image: Any, delta: Any, name: Any = None) -> Any:
    def turn(x: Any) -> Any:
        low, high = reductions.reduce_min(x, -1, True), reductions.reduce_max(x, -1, True)
        pure = _pure_colour((rgb_to_hsv(x)[..., :1] + delta) % 1)
        return array_ops.where(pure < 1, low + pure * (high - low), high)

    return _in_floats(image, turn)


def adjust_saturation(image: Any, saturation_factor: Any, name: Any = None) -> Any:
    def scale(x: Any) -> Any:
        hue, saturation, value = array_ops.unstack(rgb_to_hsv(x), 3, -1)
        saturation = op("ClipByValue", None, saturation * saturation_factor, 0, 1)
        return hsv_to_rgb(array_ops.stack([hue, saturation, value], -1))

    return _in_floats(image, scale)


def grayscale_to_rgb(images: Any, name: Any = None) -> Any:
    images = convert(images)
    if images.shape[-1] not in (1, None):
        raise ValueError("Last dimension of a grayscale image should be size 1.")
    return array_ops.concat([images] * 3, -1)


def rgb_to_yiq(images: Any) -> Any:
    weights = [
        [0.299, 0.59590059, 0.2115],
        [0.587, -0.27455667, -0.52273617],
        [0.114, -0.32134392, 0.31119955],
    ]
    return tensordot(images, convert(weights, convert(images).dtype), 1)


def rgb_to_yuv(images: Any) -> Any:
    weights = [
        [0.299, -0.14714119, 0.61497538],
        [0.587, -0.28886916, -0.51496512],
        [0.114, 0.43601035, -0.10001026],
    ]
    return tensordot(images, convert(weights, convert(images).dtype), 1)


def _stateless(low: Any, high: Any, seed: Any) -> Any:
    return stateless_random.uniform([], seed, low, high)


def _stateful(low: Any, high: Any, seed: Any) -> Any:
    return random_ops.uniform([], low, high, seed=seed)


def _by_delta(adjust: Any, draw: Any) -> Callable[..., Any]:
    return lambda image, max_delta, seed=None: adjust(image, draw(-max_delta, max_delta, seed))


def _by_factor(adjust: Any, draw: Any) -> Callable[..., Any]:
    return lambda image, lower, upper, seed=None: adjust(image, draw(lower, upper, seed))


random_brightness = _by_delta(adjust_brightness, _stateful)
random_hue = _by_delta(adjust_hue, _stateful)
random_contrast = _by_factor(adjust_contrast, _stateful)
random_saturation = _by_factor(adjust_saturation, _stateful)
stateless_random_brightness = _by_delta(adjust_brightness, _stateless)
stateless_random_hue = _by_delta(adjust_hue, _stateless)
stateless_random_contrast = _by_factor(adjust_contrast, _stateless)
stateless_random_saturation = _by_factor(adjust_saturation, _stateless)
