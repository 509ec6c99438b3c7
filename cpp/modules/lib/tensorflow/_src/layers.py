"""`tf.layers`: Keras's layers with their weights in a variable scope, and a function for each."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _tensorflow
from keras._src.scoped import ScopedLayer as Layer

from tensorflow._src.namespaces import namespace

# The class of each function.
_CLASSES = {
    "dense": "Dense",
    "conv1d": "Conv1D",
    "conv2d": "Conv2D",
    "conv2d_transpose": "Conv2DTranspose",
    "separable_conv2d": "SeparableConv2D",
    "max_pooling1d": "MaxPooling1D",
    "max_pooling2d": "MaxPooling2D",
    "average_pooling1d": "AveragePooling1D",
    "average_pooling2d": "AveragePooling2D",
    "flatten": "Flatten",
    "dropout": "Dropout",
    "batch_normalization": "BatchNormalization",
}
_NOT_IN_V1 = "groups", "output_padding", "synchronized"


def _class(kind: str) -> Any:
    """A kernel with no initializer takes that of its variable scope."""
    base = getattr(namespace("v2.keras.layers"), kind)
    dropped = (*_NOT_IN_V1, "dilation_rate") if "Transpose" in kind else _NOT_IN_V1
    options = {
        name: None if default == "glorot_uniform" else default
        for name, default in base._options.items()
        if name not in dropped
    }
    if kind == "Dropout":
        options["rate"] = 0.5
    members = {name: base._options[name] for name in dropped if name in base._options}
    return type(kind, (Layer, base), {**members, "_options": options, "__module__": __name__})


def _function(kind: str) -> Callable[..., Any]:
    def apply(inputs: Any, *args: Any, name: Any = None, reuse: Any = None, **kwargs: Any) -> Any:
        cls = __getattr__(kind)
        phase = {}
        if kind in ("Dropout", "BatchNormalization"):
            extra = args[len(cls._options) :]
            phase["training"] = extra[0] if extra else kwargs.pop("training", False)
            args = args[: len(cls._options)]
        with _tensorflow.scope.graph_of(inputs):
            layer = cls(*args, name=name, _scope=name, _reuse=reuse, **kwargs)
            return layer(_tensorflow.convert(inputs), **phase)

    return apply


def __getattr__(name: str) -> Any:
    if name not in globals():
        if name not in (*_CLASSES, *_CLASSES.values()):
            raise AttributeError(name)
        globals()[name] = _function(_CLASSES[name]) if name in _CLASSES else _class(name)
    return globals()[name]
