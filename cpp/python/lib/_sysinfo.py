"""The attributes of `sys` that few programs read."""

import io
from collections import namedtuple

_Version = namedtuple("_Version", "major minor micro releaselevel serial")
_FloatInfo = namedtuple("_FloatInfo", "max min epsilon dig mant_dig")

version = "3.12.0 (graphloop)"
version_info = _Version(3, 12, 0, "final", 0)
float_info = _FloatInfo((2 - 2.0**-52) * 2.0**1023, 2.0**-1022, 2.0**-52, 15, 53)
stdin = io.StringIO()
