"""TensorFlow's messages to and from text."""

from __future__ import annotations

from tensorflow._src.graph_files.text import ParseError, merge, text_of

__all__ = ["Merge", "MessageToString", "Parse", "ParseError"]

Merge = Parse = merge
MessageToString = text_of
