"""The option messages of a session. They are accepted and kept; none of them changes a result."""

from __future__ import annotations

from typing import Any, ClassVar

import _run


class _Message:
    """Like a protocol buffer, it has fixed fields, and makes a nested message on first use."""

    _fields: ClassVar[dict[str, Any]] = {}

    def __init__(self, **values: Any) -> None:
        for name, value in values.items():
            if name not in self._fields:
                raise ValueError(f'Protocol message {type(self).__name__} has no "{name}" field.')
            setattr(self, name, value)

    def __getattr__(self, name: str) -> Any:
        if name not in self._fields:
            raise _run.unsupported(
                AttributeError(f"graphloop's {type(self).__name__} has no field '{name}'")
            )
        default = self._fields[name]
        setattr(self, name, default() if callable(default) else default)
        return getattr(self, name)


class GPUOptions(_Message):
    _fields: ClassVar[dict[str, Any]] = {
        "allow_growth": False,
        "allocator_type": "",
        "force_gpu_compatible": False,
        "per_process_gpu_memory_fraction": 0.0,
        "visible_device_list": "",
    }


class OptimizerOptions(_Message):
    L0, L1, OFF, DEFAULT, ON_1, ON_2 = -1, 0, -1, 0, 1, 2
    _fields: ClassVar[dict[str, Any]] = {
        "do_common_subexpression_elimination": False,
        "do_constant_folding": False,
        "do_function_inlining": False,
        "global_jit_level": 0,
        "opt_level": 0,
    }


class RewriterConfig(_Message):
    _fields: ClassVar[dict[str, Any]] = {
        "arithmetic_optimization": 0,
        "constant_folding": 0,
        "disable_meta_optimizer": False,
        "memory_optimization": 0,
    }


class GraphOptions(_Message):
    _fields: ClassVar[dict[str, Any]] = {
        "optimizer_options": OptimizerOptions,
        "place_pruned_graph": False,
        "rewrite_options": RewriterConfig,
    }


class ConfigProto(_Message):
    _fields: ClassVar[dict[str, Any]] = {
        "allow_soft_placement": False,
        "device_count": dict,
        "gpu_options": GPUOptions,
        "graph_options": GraphOptions,
        "inter_op_parallelism_threads": 0,
        "intra_op_parallelism_threads": 0,
        "log_device_placement": False,
        "operation_timeout_in_ms": 0,
        "use_per_session_threads": False,
    }


class RunOptions(_Message):
    NO_TRACE, SOFTWARE_TRACE, HARDWARE_TRACE, FULL_TRACE = range(4)
    _fields: ClassVar[dict[str, Any]] = {
        "report_tensor_allocations_upon_oom": False,
        "timeout_in_ms": 0,
        "trace_level": 0,
    }


class RunMetadata(_Message):
    """No statistics are gathered, so reading `step_stats` is an error."""
