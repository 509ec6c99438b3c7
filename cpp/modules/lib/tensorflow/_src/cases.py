"""`tf.case` and `tf.switch_case`: a choice among several branches."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _tensorflow
from _tensorflow import Tensor, constant, convert, scope

from tensorflow._src import array_ops, conds, elementwise, printing, reductions

Branch = Callable[[], Any]


def _assert_at_most(count: int, predicates: list[Any], message: str) -> Any:
    stacked = array_ops.stack(predicates, name="preds_c")
    true = reductions.reduce_sum(elementwise.cast(stacked, "int32"), name="num_true_conds")
    holds = elementwise.less_equal(true, constant(count, name="n_true_conds"))
    names = ", ".join(getattr(predicate, "name", "?") for predicate in predicates)
    data = [f"{message}: more than {count} conditions ({names}) evaluated as True:", stacked]
    return printing.assert_(holds, data, len(predicates))


def _after(checks: list[Any], branch: Branch) -> Any:
    if _tensorflow.executing_eagerly():
        return branch()
    with _tensorflow.default_graph().control_dependencies(checks):
        return branch()


def _last_as_default(predicates: list[Any], branch: Branch) -> Branch:
    def default() -> Any:
        stacked = array_ops.stack(predicates, name="preds_c")
        data = ["Input error: None of conditions evaluated as True:", stacked]
        others = _assert_at_most(0, predicates[:-1], "Implementation error")
        return _after([others, printing.assert_(predicates[-1], data)], branch)

    return default


def _ordered_pairs(pairs: Any) -> list[Any]:
    if type(pairs) is dict:
        pairs = sorted(pairs.items(), key=lambda pair: pair[0].name)
    elif isinstance(pairs, dict):
        pairs = list(pairs.items())
    elif not isinstance(pairs, (list, tuple)):
        raise TypeError(f"'pred_fn_pairs' must be a list, tuple, or dict. Received: {type(pairs)}")
    for pair in pairs:
        if not isinstance(pair, tuple) or len(pair) != 2:
            raise TypeError(f"Each entry in 'pred_fn_pairs' must be a 2-tuple. Received {pair}.")
        if not isinstance(pair[0], Tensor) or not pair[0].dtype.is_bool:
            raise TypeError(f"pred must be a Tensor of type bool, got: {pair[0]}")
    return list(pairs)


def case(
    pred_fn_pairs: Any,
    default: Branch | None = None,
    exclusive: bool = False,
    strict: bool = False,
    name: str = "case",
) -> Any:
    pairs = _ordered_pairs(pred_fn_pairs)
    with scope(name, "case", *[predicate for predicate, _ in pairs]):
        otherwise = default or _last_as_default([pair[0] for pair in pairs], pairs[-1][1])
        if default is None:
            pairs.pop()

        def choose(index: int = 0) -> Any:
            if index == len(pairs):
                return otherwise()
            predicate, branch = pairs[index]
            return conds.cond(predicate, branch, lambda: choose(index + 1), strict)

        if not exclusive:
            return choose()
        predicates = [predicate for predicate, _ in pairs]
        return _after([_assert_at_most(1, predicates, "Input error: exclusive=True")], choose)


def switch_case(
    branch_index: Any, branch_fns: Any, default: Branch | None = None, name: str = "switch_case"
) -> Any:
    """Builds a chain of conds, where TensorFlow has a single Case node."""
    if not isinstance(branch_index, Tensor) or not branch_index.dtype.is_integer:
        raise TypeError(f"'branch_index' must be an integer Tensor, got {branch_index!r}")
    if not branch_fns:
        raise ValueError("Must provide at least one item in 'branch_fns'")
    is_plain = not isinstance(branch_fns, dict) and callable(branch_fns[0])
    by_index: dict[int, Any] = dict(enumerate(branch_fns) if is_plain else branch_fns)
    if sorted(by_index) != list(range(len(by_index))):
        raise ValueError(f"Branch indices must form a range from 0, but found {sorted(by_index)}")
    branches = [by_index[index] for index in range(len(by_index))]
    otherwise = default or branches.pop()
    with scope(name, "case", branch_index):
        chosen = convert(branch_index)
        pairs = [(elementwise.equal(chosen, i), branch) for i, branch in enumerate(branches)]
        return case(pairs, otherwise, strict=True)
