"""The helpers of `keras.utils` and `keras.preprocessing` that work on arrays and on text."""

from __future__ import annotations

from typing import Any

import _run
import numpy as np

from keras._src import state
from keras._src.configs import Configured

_PUNCTUATION = '!"#$%&()*+,-./:;<=>?@[\\]^_`{|}~\t\n'


def to_categorical(x: Any, num_classes: Any = None, dtype: Any = None) -> Any:
    if state.tf.is_tensor(x) and not state.is_keras2():
        return state.tf.keras.ops.one_hot(x, num_classes)
    labels = np.array(x, "int64")
    if labels.ndim > 1 and labels.shape[-1] == 1:
        labels = labels[..., 0]
    count = int(num_classes or labels.max() + 1)
    rows = np.zeros((labels.size, count), dtype or ("float32" if state.is_keras2() else "float64"))
    rows[np.arange(labels.size), labels.ravel()] = 1
    return rows.reshape((*labels.shape, count))


def normalize(x: Any, axis: int = -1, order: int = 2) -> Any:
    if state.tf.is_tensor(x):
        return state.tf.keras.ops.normalize(x, axis, order)
    norms = np.atleast_1d(np.linalg.norm(x, order, axis))
    return x / np.expand_dims(np.where(norms == 0, 1, norms), axis)


def pad_sequences(
    sequences: Any,
    maxlen: Any = None,
    dtype: Any = "int32",
    padding: str = "pre",
    truncating: str = "pre",
    value: Any = 0.0,
) -> Any:
    if not {padding, truncating} <= {"pre", "post"}:
        raise ValueError('`padding` and `truncating` must each be "pre" or "post".')
    width = max(map(len, sequences)) if maxlen is None else maxlen
    inner = next((np.shape(each[0]) for each in sequences if len(each)), ())
    rows = np.full((len(sequences), width, *inner), value, dtype)
    for index, each in enumerate(sequences):
        kept = each[-width:] if truncating == "pre" else each[:width]
        if len(kept):
            rows[index, slice(-len(kept), None) if padding == "pre" else slice(len(kept))] = kept
    return rows


def plot_model(model: Any, *args: Any, **kwargs: Any) -> None:
    _run.note("`plot_model` draws nothing here.")


def get_file(fname: Any = None, origin: Any = None, *args: Any, **kwargs: Any) -> Any:
    raise _run.missing_input(OSError(f"graphloop cannot download {origin}"))


def text_to_word_sequence(
    input_text: str, filters: str = _PUNCTUATION, lower: bool = True, split: str = " "
) -> list[str]:
    text = input_text.lower() if lower else input_text
    for character in filters:
        text = text.replace(character, split)
    return [word for word in text.split(split) if word]


class Tokenizer(Configured):
    _options = dict(num_words=None, filters=_PUNCTUATION, lower=True, split=" ", char_level=False)
    _options.update(oov_token=None)

    def _setup(self) -> None:
        self.document_count = 0
        self.word_counts: dict[str, int] = {}
        self.word_index: dict[str, int] = {}
        self.index_word: dict[int, str] = {}

    def _words(self, text: Any) -> list[str]:
        if self.char_level or isinstance(text, list):
            return [each.lower() if self.lower else each for each in text]
        return text_to_word_sequence(text, self.filters, self.lower, self.split)

    def fit_on_texts(self, texts: Any) -> None:
        for text in texts:
            self.document_count += 1
            for word in self._words(text):
                self.word_counts[word] = self.word_counts.get(word, 0) + 1
        ranked = sorted(self.word_counts, key=lambda word: -self.word_counts[word])
        first = [] if self.oov_token is None else [self.oov_token]
        self.word_index = {word: index for index, word in enumerate(first + ranked, 1)}
        self.index_word = {index: word for word, index in self.word_index.items()}

    def _known(self, indices: Any) -> list[int]:
        """What is unknown or too rare becomes the token for that, or is left out."""
        other, limit = self.word_index.get(self.oov_token), self.num_words or np.inf
        kept = [i if i in self.index_word and i < limit else other for i in indices]
        return [index for index in kept if index is not None]

    def texts_to_sequences(self, texts: Any) -> list[list[int]]:
        return [self._known(map(self.word_index.get, self._words(text))) for text in texts]

    def sequences_to_texts(self, sequences: Any) -> list[str]:
        return [" ".join(self.index_word[i] for i in self._known(each)) for each in sequences]

    def texts_to_matrix(self, texts: Any, mode: str = "binary") -> Any:
        return self.sequences_to_matrix(self.texts_to_sequences(texts), mode)

    def sequences_to_matrix(self, sequences: Any, mode: str = "binary") -> Any:
        if mode not in ("binary", "count", "freq"):
            raise NotImplementedError(f"graphloop does not support mode='{mode}' in Tokenizer")
        width = self.num_words or len(self.word_index) + 1
        rows = np.zeros((len(sequences), width))
        for index, each in enumerate(sequences):
            counts = np.bincount(np.array([i for i in each if i < width], "int64"), minlength=width)
            rows[index] = counts / max(len(each), 1) if mode == "freq" else counts
        return np.minimum(rows, 1) if mode == "binary" else rows
