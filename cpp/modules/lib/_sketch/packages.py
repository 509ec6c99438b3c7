"""A package's `__init__.py` often imports all of it, so it is run only when something needs it."""

from __future__ import annotations

import sys
from typing import Any

import _sketching


def package_member(package: Any, name: str) -> Any:
    """The `__getattr__` of a package that has not been run."""
    own = vars(package)
    body = own["__body__"]
    if name != "__all__" and not _sketching.may_bind(body, name):
        raise AttributeError(name)
    del own["__body__"], own["__getattr__"]
    try:
        body()
    except BaseException:
        _sketching.assume(f"`{package.__name__}` could be imported only in part.")
    return getattr(sys.modules.get(package.__name__, package), name)
