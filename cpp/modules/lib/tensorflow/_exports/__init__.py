"""The public names of the API, as tables that are read without importing what they describe.

A row is `(module, namespaces, names)`. `module` is in `tensorflow._src`. A namespace starts with
`v1` or `v2`, or with `tf` for both: "tf.math", "v1.train". A name is the same in the module, or is
written `public=own`. Where two rows give the same name, the first one wins. In a row of
`raw_ops`, `own` is the type of an op.
"""

from __future__ import annotations

from collections.abc import Iterator

from _tensorflow import op_exports

_OP_TABLE_ROWS: list[tuple[str, str, str]] = []


def tables() -> Iterator[list[tuple[str, str, str]]]:
    """Each list of rows in turn. One is loaded only if a search gets as far as it."""
    for table in "core", "control", "ops", "extras":
        yield __import__(f"{__name__}.{table}", fromlist=["ROWS"]).ROWS
    if not _OP_TABLE_ROWS:
        _OP_TABLE_ROWS.extend(op_exports())
    yield _OP_TABLE_ROWS
    yield __import__(f"{__name__}.keras", fromlist=["ROWS"]).ROWS
