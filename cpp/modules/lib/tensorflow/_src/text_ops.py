"""`tf.strings`. Each kernel is a Python function of bytes, and ragged tensors keep their rows."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from _tensorflow import TensorShape, as_dtype, constant, convert

from tensorflow._src import array_ops, nest
from tensorflow._src.arguments import checked_axis, refuse
from tensorflow._src.callbacks import compute, invalid

NODES_DIFFER = True


def each(name: str, function: Callable[..., Any], dtype: Any, texts: Any, *options: Any) -> Any:
    """Applies `function` to each element, and to the Python values of the scalars `options`."""
    if isinstance(texts, nest.Compound):
        ragged: Any = texts
        return ragged.with_values(each(name, function, dtype, ragged.values, *options))

    def kernel(texts: Any, *options: Any) -> Any:
        if any(option.ndim for option in options):
            raise NotImplementedError(f"graphloop's {name} takes only scalars as its options")
        given = [option.item() for option in options]
        return constant(
            [function(text, *given) for text in texts.ravel().tolist()], dtype, texts.shape
        )

    texts = convert(texts)
    return compute(name, kernel, [texts, *options], (dtype, texts.shape))


def _pieces(name: str, function: Callable[..., Any], dtype: Any, texts: Any, *options: Any) -> Any:
    """As `each`, where `function` gives a list: the result has one more axis, which is ragged."""
    from tensorflow._src.ragged.conversion import with_ragged_rank
    from tensorflow._src.ragged.tensors import RaggedTensor, as_tensor

    def kernel(texts: Any, *options: Any) -> list[Any]:
        given, splits, pieces = [option.item() for option in options], [0], []
        for text in texts.ravel().tolist():
            pieces += function(text, *given)
            splits.append(len(pieces))
        return [pieces, splits]

    texts = as_tensor(texts)
    if texts.shape.rank is None:
        raise ValueError("input must have a statically-known rank.")
    if texts.shape.rank > 1:
        rows = with_ragged_rank(texts, 1)
        return rows.with_values(_pieces(name, function, dtype, rows.values, *options))
    count = texts.shape.num_elements()
    specs = [(dtype, [None]), ("int64", [None if count is None else count + 1])]
    pieces, splits = compute(name, kernel, [texts, *options], specs)
    return RaggedTensor(pieces, splits) if texts.shape.rank else pieces


def _check_encoding(*encodings: str) -> None:
    for encoding in encodings:
        if encoding.upper().replace("-", "") != "UTF8":
            raise NotImplementedError(f"graphloop does not support the encoding {encoding!r}")


def _characters(text: bytes) -> str:
    return text.decode("utf-8", "replace")


def _is_by_character(unit: str) -> bool:
    if unit not in ("BYTE", "UTF8_CHAR"):
        raise invalid(f"Value for attr 'unit' of {unit!r} is not BYTE or UTF8_CHAR")
    return unit == "UTF8_CHAR"


def length(input: Any, unit: str = "BYTE", name: Any = None) -> Any:
    measure = (lambda text: len(_characters(text))) if _is_by_character(unit) else len
    return each(name or "StringLength", measure, "int32", input)


def lower(input: Any, encoding: str = "", name: Any = None) -> Any:
    change = (lambda text: _characters(text).lower()) if encoding else bytes.lower
    return each(name or "StringLower", change, "string", input)


def upper(input: Any, encoding: str = "", name: Any = None) -> Any:
    change = (lambda text: _characters(text).upper()) if encoding else bytes.upper
    return each(name or "StringUpper", change, "string", input)


def strip(input: Any, name: Any = None) -> Any:
    return each(name or "StringStrip", bytes.strip, "string", input)


def substr(input: Any, pos: Any, len: Any, unit: str = "BYTE", name: Any = None) -> Any:
    by_character = _is_by_character(unit)

    def part(data: bytes, start: int, count: int) -> Any:
        text = _characters(data) if by_character else data
        if abs(start) > text.__len__():
            raise invalid(f"pos {start} out of range for string {data!r}")
        return text[start:][: count if count >= 0 else None]

    return each(name or "Substr", part, "string", input, pos, len)


def to_number(input: Any, out_type: Any = "float32", name: Any = None) -> Any:
    from tensorflow._src.parsing import number_in

    def parse(text: bytes) -> Any:
        if (number := number_in(text, as_dtype(out_type))) is None:
            raise invalid(f"StringToNumberOp could not correctly convert string: {text!r}")
        return number

    return each(name or "StringToNumber", parse, out_type, input)


def to_hash_bucket_fast(input: Any, num_buckets: int, name: Any = None) -> Any:
    from tensorflow._src.fingerprints import fingerprint

    return each(
        name or "StringToHashBucketFast",
        lambda text: fingerprint(text) % num_buckets,
        "int64",
        input,
    )


def to_hash_bucket(input: Any, num_buckets: int, name: Any = None) -> Any:
    from tensorflow._src.fingerprints import murmur

    return each(
        name or "StringToHashBucket", lambda text: murmur(text) % num_buckets, "int64", input
    )


_ESCAPE_CLASS_OR_END = r"\\.|\[\^?\]?(?:\\.|[^\]])*\]|\$"
_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "digit": "0-9",
    "lower": "a-z",
    "punct": r"!-/:-@\[-`{-~",
    "space": r"\s",
    "upper": "A-Z",
}


@functools.cache
def _compiled(pattern: bytes) -> Any:
    """RE2's syntax is nearly Python's."""
    import re

    text = pattern.decode()
    for name, members in _CLASSES.items():
        text = text.replace(f"[:{name}:]", members)
    if any(sign in text.replace("\\\\", "") for sign in ("[:", "\\p", "\\P", "\\Q", "\\z")):
        raise NotImplementedError(f"graphloop does not support the pattern {text!r}")
    if "(?m" not in text:
        # Python's `$` would also match before a last newline.
        text = re.sub(
            _ESCAPE_CLASS_OR_END, lambda found: r"\Z" if found[0] == "$" else found[0], text
        )
    return re.compile(text, re.ASCII)


def regex_full_match(input: Any, pattern: Any, name: Any = None) -> Any:
    def matches(text: bytes, pattern: bytes) -> bool:
        return bool(_compiled(pattern).fullmatch(_characters(text)))

    return each(name or "StaticRegexFullMatch", matches, "bool", input, pattern)


def regex_replace(
    input: Any, pattern: Any, rewrite: Any, replace_global: bool = True, name: Any = None
) -> Any:
    def replace(text: bytes, pattern: bytes, rewrite: bytes) -> str:
        template = rewrite.decode().replace("\\0", "\\g<0>")
        return _compiled(pattern).sub(template, _characters(text), int(not replace_global))

    return each(name or "StaticRegexReplace", replace, "string", input, pattern, rewrite)


def split(input: Any, sep: Any = None, maxsplit: int = -1, name: Any = None) -> Any:
    def words(text: bytes, sep: bytes) -> list[bytes]:
        return text.split(sep or None, maxsplit if maxsplit > 0 else -1)

    return _pieces(name or "StringSplit", words, "string", input, "" if sep is None else sep)


def bytes_split(input: Any, name: Any = None) -> Any:
    return _pieces(
        name or "StringsByteSplit", lambda text: [bytes([b]) for b in text], "string", input
    )


def unicode_split(input: Any, input_encoding: str, name: Any = None) -> Any:
    _check_encoding(input_encoding)
    return _pieces(name or "UnicodeSplit", _characters, "string", input)


def unicode_decode(input: Any, input_encoding: str, name: Any = None) -> Any:
    _check_encoding(input_encoding)
    return _pieces(
        name or "UnicodeDecode", lambda text: map(ord, _characters(text)), "int32", input
    )


def _offsets(input: Any) -> Any:
    def starts(text: bytes) -> list[int]:
        return [at for at, byte in enumerate(text) if byte & 0xC0 != 0x80]

    return _pieces("UnicodeOffsets", starts, "int64", input)


def unicode_split_with_offsets(input: Any, input_encoding: str, name: Any = None) -> Any:
    return unicode_split(input, input_encoding, name), _offsets(input)


def unicode_decode_with_offsets(input: Any, input_encoding: str, name: Any = None) -> Any:
    return unicode_decode(input, input_encoding, name), _offsets(input)


def _of_rows(name: str, function: Callable[[list[Any]], list[Any]], value: Any) -> Any:
    """Each innermost row becomes a row of strings. The result is ragged unless it is a vector."""
    from tensorflow._src.ragged.conversion import with_ragged_rank
    from tensorflow._src.ragged.tensors import RaggedTensor

    def kernel(items: Any, splits: Any) -> list[Any]:
        items, ends, results = items.tolist(), [0], []
        for start, end in zip(splits.tolist(), splits[1:].tolist()):
            results += function(items[start:end])
            ends.append(len(results))
        return [results, ends]

    if value.shape.rank == 1:
        return _of_rows(name, function, value[None]).values
    rows = with_ragged_rank(value, 1)
    if len(value.shape) > 2:
        return rows.with_values(_of_rows(name, function, rows.values))
    specs = [("string", [None]), ("int64", rows.row_splits.shape)]
    return RaggedTensor(*compute(name, kernel, [rows.values, rows.row_splits], specs))


def _join_last_axis(name: str, join: Callable[[list[Any]], Any], value: Any) -> Any:
    if not isinstance(value, nest.Compound):

        def kernel(items: Any) -> Any:
            rows = items.reshape(
                int(TensorShape(items.shape[:-1]).num_elements() or 0), items.shape[-1]
            )
            return constant(list(map(join, rows.tolist())), "string", items.shape[:-1])

        return compute(name, kernel, [value], ("string", value.shape[:-1]))
    ragged: Any = value
    if len(ragged.shape) > 2:
        return ragged.with_values(_join_last_axis(name, join, ragged.values))
    joined = _of_rows(name, lambda row: [join(row)], ragged).values
    joined.set_shape(ragged.shape[:1])
    return joined


def unicode_encode(input: Any, output_encoding: str, name: Any = None) -> Any:
    _check_encoding(output_encoding)
    codes = input if isinstance(input, nest.Compound) else convert(input)
    return _join_last_axis(name or "UnicodeEncode", lambda row: "".join(map(chr, row)), codes)


def reduce_join(
    inputs: Any, axis: Any = None, keepdims: bool = False, separator: str = "", name: Any = None
) -> Any:
    join = (separator.encode() if isinstance(separator, str) else separator).join
    value: Any = inputs if isinstance(inputs, nest.Compound) else convert(inputs, "string")
    rank = len(value.shape)
    axes = (
        list(range(rank))[::-1]
        if axis is None
        else [checked_axis(a, rank) for a in nest.flatten(axis)]
    )
    if isinstance(value, nest.Compound):
        if axis is not None and axes != [rank - 1]:
            raise NotImplementedError("graphloop joins a RaggedTensor only along its last axis")
        refuse("reduce_join of a RaggedTensor", keepdims=keepdims)
        ragged: Any = value
        return _join_last_axis(
            name or "ReduceJoin", join, ragged.merge_dims(0, -1) if axis is None else value
        )
    for each_axis in axes:
        order = [*range(each_axis), *range(each_axis + 1, rank), each_axis]
        value = _join_last_axis(name or "ReduceJoin", join, array_ops.transpose(value, order))
        value = array_ops.expand_dims(value, each_axis)
    return value if keepdims or not axes else array_ops.squeeze(value, axes)


def unsorted_segment_join(
    inputs: Any, segment_ids: Any, num_segments: int, separator: str = "", name: Any = None
) -> Any:
    def kernel(texts: Any, ids: Any, count: Any) -> Any:
        inner = texts.shape[ids.ndim :]
        columns, owners = texts.reshape(ids.size, -1).T.tolist(), ids.ravel().tolist()
        joined = [
            separator.encode().join(
                [text for text, owner in zip(column, owners) if owner == segment]
            )
            for segment in range(count)
            for column in columns
        ]
        return constant(joined, "string", [int(count), *inner])

    return compute(
        name or "UnsortedSegmentJoin", kernel, [inputs, segment_ids, num_segments], ("string", None)
    )


def ngrams(
    data: Any, ngram_width: Any, separator: str = " ", pad_values: Any = None, name: Any = None
) -> Any:
    refuse("tf.strings.ngrams", pad_values=pad_values)

    def of_row(words: list[bytes]) -> list[bytes]:
        return [
            separator.encode().join(words[start : start + width])
            for width in nest.flatten(ngram_width)
            for start in range(len(words) - width + 1)
        ]

    is_ragged = isinstance(data, nest.Compound)
    result = _of_rows(name or "StringNGrams", of_row, data if is_ragged else convert(data))
    return result if is_ragged or result.shape.rank == 1 else result.to_tensor()
