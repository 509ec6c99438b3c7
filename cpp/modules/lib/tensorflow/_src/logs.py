"""`tf.logging` and `tf.get_logger`: the standard library's logger called "tensorflow"."""

from __future__ import annotations

import logging
import sys
from logging import DEBUG as DEBUG
from logging import ERROR as ERROR
from logging import FATAL as FATAL
from logging import INFO as INFO
from logging import WARNING as WARNING

_logger = logging.getLogger("tensorflow")
_handler = logging.StreamHandler(sys.stderr)
_handler.setFormatter(logging.Formatter("%(levelname)s:%(name)s:%(message)s"))
_logger.addHandler(_handler)

debug = _logger.debug
info = _logger.info
warning = _logger.warning
error = _logger.error
fatal = _logger.critical
log = _logger.log
set_verbosity = _logger.setLevel
get_verbosity = _logger.getEffectiveLevel


def get_logger() -> logging.Logger:
    return _logger
