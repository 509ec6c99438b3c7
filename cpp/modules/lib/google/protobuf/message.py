"""The base of messages, and what a damaged one raises."""

from __future__ import annotations

from tensorflow._src.graph_files.wire import DecodeError
from tensorflow._src.messages import Message

__all__ = ["DecodeError", "Message"]
