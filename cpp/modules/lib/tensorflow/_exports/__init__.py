"""The public names of the API, as tables that are read without importing what they describe.

A row is `(module, namespaces, names)`. `module` is in `tensorflow._src`. A namespace starts with
`v1` or `v2`, or with `tf` for both: "tf.math", "v1.train". A name is the same in the module, or is
written `public=own`. Where two rows give the same name, the first one wins. In a row of
`raw_ops`, `own` is the type of an op.
"""

from __future__ import annotations

from _tensorflow import op_exports

from tensorflow._exports import control, core, ops

ROWS: list[tuple[str, str, str]] = [*core.ROWS, *ops.ROWS, *control.ROWS, *op_exports()]
