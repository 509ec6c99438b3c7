"""The sketch: runs a program that needs what is not here, with opaque values for what is unknown.

Importing this package turns a run into a sketch. It is the handler that python/vm/host.h describes.
"""

from __future__ import annotations

import sys

import _sketching

from _sketch import patches
from _sketch.calls import call as call
from _sketch.control import and_ as and_
from _sketch.control import for_stmt as for_stmt
from _sketch.control import if_exp as if_exp
from _sketch.control import if_stmt as if_stmt
from _sketch.control import loop_test as loop_test
from _sketch.control import not_ as not_
from _sketch.control import or_ as or_
from _sketch.control import unpack as unpack
from _sketch.opaque import Opaque
from _sketch.packages import package_member as package_member
from _sketch.uncalled import enter_uncalled as enter_uncalled

patches.apply()
_sketching.install(sys.modules[__name__], Opaque)
