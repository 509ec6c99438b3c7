"""Stand-ins for `keras.datasets` and 1.x's MNIST `input_data`: made-up data of the real shapes.

Each is a few hundred samples, repeated, with a pattern for each class that a model can learn.
"""

from __future__ import annotations

from typing import Any

import _run
import numpy as np
from tensorflow._src.data.iterators import OwnedIterator

from keras._src import state
from keras._src.feeds import STAND_IN_BATCHES

_DISTINCT = 500


def _start(name: str) -> Any:
    """The program's own random stream is left as it is."""
    state.settings.has_stand_in_data = True
    OwnedIterator.most_turns = STAND_IN_BATCHES
    _run.note(
        f"The {name} data is a stand-in with the real shapes, so losses and accuracies mean "
        f"nothing. An epoch of `fit` or `evaluate` takes only {STAND_IN_BATCHES} batches, and so "
        "does a long loop that runs a model over a `tf.data.Dataset`."
    )
    return np.random.RandomState(0)


def _repeated(block: Any, count: int) -> Any:
    return np.tile(block, (-(-count // len(block)), *[1] * (block.ndim - 1)))[:count]


def _images(name: str, shape: tuple[int, ...], classes: int, counts: tuple[int, int]) -> Any:
    draws = _start(name)
    labels = draws.permutation(_DISTINCT) % classes
    patterns = (draws.rand(classes, *shape) < 0.2) * 192
    images = (patterns[labels] + draws.randint(0, 64, (_DISTINCT, *shape))).astype("uint8")
    labels = labels.astype("int64" if classes > 10 else "uint8")
    labels = labels[:, None] if len(shape) == 3 else labels
    return tuple((_repeated(images, count), _repeated(labels, count)) for count in counts)


def mnist(path: Any = None) -> Any:
    return _images("MNIST", (28, 28), 10, (60_000, 10_000))


def fashion_mnist() -> Any:
    return _images("Fashion-MNIST", (28, 28), 10, (60_000, 10_000))


def cifar10() -> Any:
    return _images("CIFAR-10", (32, 32, 3), 10, (50_000, 10_000))


def cifar100(label_mode: str = "fine") -> Any:
    return _images("CIFAR-100", (32, 32, 3), 100 if label_mode == "fine" else 20, (50_000, 10_000))


def _table(name: str, rows: int, columns: int, test_split: float, mean: float) -> Any:
    draws = _start(name)
    x = draws.rand(rows, columns) * 10
    y = mean * (1 + (x - 5) @ draws.randn(columns) / 50)
    cut = int(rows * (1 - test_split))
    return (x[:cut], y[:cut]), (x[cut:], y[cut:])


def boston_housing(path: Any = None, test_split: float = 0.2, seed: int = 113) -> Any:
    return _table("Boston housing", 506, 13, test_split, 22.0)


def _texts(name: str, classes: int, counts: Any, num_words: Any, maxlen: Any) -> Any:
    draws, words = _start(name), num_words or 10_000
    labels = draws.permutation(_DISTINCT) % classes
    texts = np.empty(_DISTINCT, object)
    for index, label in enumerate(labels):
        drawn = draws.randint(4, words, draws.randint(2, maxlen or 240) - 1)
        drawn[::4] = min(4 + label, words - 1)
        texts[index] = [1, *drawn.tolist()]
    return tuple((texts[np.arange(n) % _DISTINCT], _repeated(labels, n)) for n in counts)


def imdb(path: Any = None, num_words: Any = None, maxlen: Any = None, **unused: Any) -> Any:
    return _texts("IMDB", 2, (25_000, 25_000), num_words, maxlen)


def reuters(
    path: Any = None,
    num_words: Any = None,
    maxlen: Any = None,
    test_split: float = 0.2,
    **unused: Any,
) -> Any:
    cut = int(11_228 * (1 - test_split))
    return _texts("Reuters", 46, (cut, 11_228 - cut), num_words, maxlen)


def get_word_index(path: Any = None) -> dict[str, int]:
    _start("word index")
    return {f"word{index}": index for index in range(1, 10_000)}


class DataSet:
    """A part of what `read_data_sets` gives."""

    def __init__(self, images: Any, labels: Any, count: int) -> None:
        self.num_examples, self.epochs_completed = count, 0
        self._blocks, self._position = (images, labels), 0

    def __getattr__(self, name: str) -> Any:
        if name not in ("images", "labels"):
            raise AttributeError(name)
        setattr(self, name, _repeated(self._blocks[name == "labels"], self.num_examples))
        return getattr(self, name)

    def next_batch(self, batch_size: int, fake_data: bool = False, shuffle: bool = True) -> Any:
        rows = np.arange(self._position, self._position + batch_size) % _DISTINCT
        self._position += batch_size
        self.epochs_completed = self._position // self.num_examples
        return self._blocks[0][rows], self._blocks[1][rows]


def read_data_sets(
    train_dir: Any = None,
    fake_data: bool = False,
    one_hot: bool = False,
    dtype: Any = "float32",
    reshape: bool = True,
    validation_size: int = 5000,
    **unused: Any,
) -> Any:
    from collections import namedtuple

    (images, labels), _ = _images("MNIST", (28, 28), 10, (_DISTINCT, 1))
    images = images.reshape((-1, 784) if reshape else (-1, 28, 28, 1))
    if state.dtype_name(dtype) == "float32":
        images = images.astype("float32") / 255
    labels = np.eye(10)[labels] if one_hot else labels
    counts = 60_000 - validation_size, validation_size, 10_000
    parts = [DataSet(images, labels, count) for count in counts]
    return namedtuple("Datasets", "train validation test")(*parts)
