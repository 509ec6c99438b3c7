"""`if`, conditional expressions, `and`, `or` and `not` on tensors."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import op

from tensorflow._src import conds
from tensorflow._src.autograph import checks
from tensorflow._src.core import is_tensor


def if_stmt(test: Any, region: Any) -> None:
    if not is_tensor(test):
        (region.body if test else region.orelse)()
        return
    test = checks.condition(test, "if statement")
    before = region.get_state()
    names = region.names[: region.outputs]
    main_values: list[Any] = []

    def branch(run: Callable[[], Any], which: str) -> tuple[Any, ...]:
        region.set_state(before)
        run()
        values = region.get_state()[: len(names)]
        for name, value in zip(names, values):
            if value is region.undefined:
                raise checks.defined_in_branch(name, which)
        for name, main, other in zip(names, main_values, values):
            checks.same_in_branches(name, main, other)
        main_values[:] = values
        # An If must have an output, even when it is there only for its effects.
        return values or (0,)

    after = conds.cond(
        test, lambda: branch(region.body, "main"), lambda: branch(region.orelse, "else"), True
    )
    region.set_state(after[: len(names)] + before[len(names) :])


def if_exp(test: Any, region: Any) -> Any:
    if not is_tensor(test):
        return region.body() if test else region.orelse()
    values = []

    def branch(run: Callable[[], Any]) -> Any:
        values.append(run())
        if len(values) == 2:
            checks.same_in_branches(region.source, *values)
        return values[-1]

    return conds.cond(test, lambda: branch(region.body), lambda: branch(region.orelse))


def and_(left: Any, region: Any) -> Any:
    return (
        conds.cond(left, region.body, lambda: left) if is_tensor(left) else left and region.body()
    )


def or_(left: Any, region: Any) -> Any:
    return conds.cond(left, lambda: left, region.body) if is_tensor(left) else left or region.body()


def not_(operand: Any) -> Any:
    return op("LogicalNot", None, operand) if is_tensor(operand) else not operand
