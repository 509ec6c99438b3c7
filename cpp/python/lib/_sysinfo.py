"""The attributes of `sys` that few programs read."""

import io
from collections import namedtuple

version = "3.12.0 (graphloop)"
version_info = namedtuple("version_info", "major minor micro releaselevel serial")(
    3, 12, 0, "final", 0
)
float_info = namedtuple("float_info", "max min epsilon dig mant_dig")(
    (2 - 2.0**-52) * 2.0**1023, 2.0**-1022, 2.0**-52, 15, 53
)
stdin = io.StringIO()
