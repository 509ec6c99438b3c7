"""`tf.test.TestCase`."""

from __future__ import annotations

from typing import Any

import numpy as np

from tensorflow._src import nest


class TestCase:
    """The assertions, for tests that the program calls itself. There is no runner."""

    def evaluate(self, tensors: Any) -> Any:
        return nest.map_structure(lambda tensor: tensor.numpy(), tensors)

    def assertTrue(self, expr: Any, msg: Any = None) -> None:
        assert expr, msg

    def assertEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        assert first == second, msg or f"{first!r} != {second!r}"

    def assertAllEqual(self, a: Any, b: Any, msg: Any = None) -> None:
        np.testing.assert_array_equal(a, b)

    def assertAllClose(self, a: Any, b: Any, rtol: float = 1e-6, atol: float = 1e-6) -> None:
        np.testing.assert_allclose(a, b, rtol=rtol, atol=atol)

    def __getattr__(self, name: str) -> Any:
        import _run

        raise _run.unsupported(AttributeError(f"graphloop's TestCase has no attribute '{name}'"))
