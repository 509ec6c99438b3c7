"""Device names. They are recorded on nodes, and do not decide where anything runs."""

from __future__ import annotations

from typing import Any

_LEVELS = ("job", "replica", "task", "device")


def _parse(name: str) -> dict[str, str]:
    levels = {}
    for part in filter(None, name.split("/")):
        level, _, value = part.partition(":")
        if level.upper() in ("CPU", "GPU"):
            level, value = "device", part.upper()
        if level not in _LEVELS or not value:
            raise ValueError(f"Unknown attribute '{level}' is encountered while parsing '{name}'.")
        levels[level] = f"{value}:*" if level == "device" and ":" not in value else value
    return levels


def merge(outer: str, inner: Any) -> str:
    """The device in force within `tf.device(inner)`, when `outer` was before."""
    if inner is None:
        return ""
    if not isinstance(inner, str):
        raise NotImplementedError("graphloop does not support device functions in tf.device")
    levels = _parse(outer) | _parse(inner)
    return "".join(f"/{level}:{levels[level]}" for level in _LEVELS if level in levels)


class PhysicalDevice:
    name = "/physical_device:CPU:0"
    device_type = "CPU"

    def __repr__(self) -> str:
        return f"PhysicalDevice(name='{self.name}', device_type='{self.device_type}')"


def list_physical_devices(device_type: str | None = None) -> list[PhysicalDevice]:
    """A program sees one CPU, whichever backend runs it."""
    return [PhysicalDevice()] if device_type in (None, "CPU") else []


class LogicalDevice:
    name = "/device:CPU:0"
    device_type = "CPU"

    def __repr__(self) -> str:
        return f"LogicalDevice(name='{self.name}', device_type='{self.device_type}')"


def list_logical_devices(device_type: str | None = None) -> list[LogicalDevice]:
    return [LogicalDevice() for _ in list_physical_devices(device_type)]


def is_gpu_available(cuda_only: bool = False, min_cuda_compute_capability: Any = None) -> bool:
    del cuda_only, min_cuda_compute_capability
    return False


def is_built_with_cuda() -> bool:
    return False


def gpu_device_name() -> str:
    return ""


def tune(*args: Any, **kwargs: Any) -> None:
    """Stands for the settings of threads, GPU memory and logging, which change no result."""
    del args, kwargs
