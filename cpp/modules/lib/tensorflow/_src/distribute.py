"""`tf.distribute` on one device, where every strategy runs a function once on the whole batch."""

from __future__ import annotations

import enum
from collections.abc import Callable
from typing import Any

from _tensorflow import convert, note

from tensorflow._src import array_ops, elementwise, nest, reductions
from tensorflow._src.graph_class import Block, setting


class ReduceOp(enum.Enum):
    SUM = "SUM"
    MEAN = "MEAN"


class VariableSynchronization(enum.Enum):
    AUTO = 0
    NONE = 1
    ON_WRITE = 2
    ON_READ = 3


class VariableAggregation(enum.Enum):
    NONE = 0
    SUM = 1
    MEAN = 2
    ONLY_FIRST_REPLICA = 3


class InputContext:
    num_input_pipelines = num_replicas_in_sync = 1
    input_pipeline_id = 0

    def get_per_replica_batch_size(self, global_batch_size: int) -> int:
        return global_batch_size


class ReplicaContext:
    num_replicas_in_sync = 1

    @property
    def strategy(self) -> Strategy:
        return get_strategy()

    @property
    def replica_id_in_sync_group(self) -> Any:
        return convert(0)

    def all_reduce(self, reduce_op: Any, value: Any, options: Any = None) -> Any:
        return nest.map_structure(convert, value)


class Strategy:
    num_replicas_in_sync = 1

    def scope(self) -> Block:
        return setting(_current, strategy=self, in_replica=self is _default)

    def run(
        self, fn: Callable[..., Any], args: Any = (), kwargs: Any = None, options: Any = None
    ) -> Any:
        with setting(_current, strategy=self, in_replica=True):
            return fn(*args, **(kwargs or {}))

    def reduce(self, reduce_op: Any, value: Any, axis: Any) -> Any:
        is_sum = (
            ReduceOp(reduce_op.upper() if isinstance(reduce_op, str) else reduce_op.value)
            is ReduceOp.SUM
        )
        if axis is not None:
            _note_differences()
        reduce = reductions.reduce_sum if is_sum else reductions.reduce_mean
        return value if axis is None else nest.map_structure(lambda each: reduce(each, axis), value)

    def gather(self, value: Any, axis: int) -> Any:
        return value

    def experimental_local_results(self, value: Any) -> tuple[Any]:
        return (value,)

    def experimental_distribute_dataset(self, dataset: Any, options: Any = None) -> Any:
        return dataset

    def distribute_datasets_from_function(self, dataset_fn: Any, options: Any = None) -> Any:
        return dataset_fn(InputContext())


def _note_differences() -> None:
    note(
        "A strategy has one replica here, with plain variables and datasets, and traces nothing "
        "of its own: counts of nodes may differ."
    )


class OneDeviceStrategy(Strategy):
    def __init__(self, device: str) -> None:
        _note_differences()


class MirroredStrategy(Strategy):
    def __init__(self, devices: Any = None, cross_device_ops: Any = None) -> None:
        if devices is not None and len(devices) > 1:
            raise NotImplementedError("graphloop supports tf.distribute only on one device")
        _note_differences()


_default = Strategy()


class _Current:
    strategy = _default
    in_replica = True


_current = _Current()


def get_strategy() -> Strategy:
    return _current.strategy


def has_strategy() -> bool:
    return _current.strategy is not _default


def in_cross_replica_context() -> bool:
    return not _current.in_replica


def get_replica_context() -> ReplicaContext | None:
    return ReplicaContext() if _current.in_replica else None


def compute_average_loss(
    per_example_loss: Any, sample_weight: Any = None, global_batch_size: Any = None
) -> Any:
    loss = convert(per_example_loss)
    if sample_weight is not None:
        weights = elementwise.cast(sample_weight, loss.dtype)
        for _ in range(len(loss.shape) - len(weights.shape) if weights.shape.rank else 0):
            weights = array_ops.expand_dims(weights, -1)
        loss = loss * weights
    size = array_ops.shape(loss)[0] if global_batch_size is None else global_batch_size
    return elementwise.divide_no_nan(
        reductions.reduce_sum(loss), elementwise.cast(size, loss.dtype)
    )


def scale_regularization_loss(regularization_loss: Any) -> Any:
    return reductions.reduce_sum(regularization_loss) / 1
