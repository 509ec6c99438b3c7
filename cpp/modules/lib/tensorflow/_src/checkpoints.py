"""The `checkpoint` file of a folder, which lists the checkpoints there, oldest first."""

from __future__ import annotations

import os
from typing import Any

import _paths

_SUFFIXES = (".index", ".data-00000-of-00001")


class CheckpointState:
    def __init__(self, paths: list[str]) -> None:
        self.all_model_checkpoint_paths = paths
        self.model_checkpoint_path = paths[-1]

    def __str__(self) -> str:
        lines = [f'model_checkpoint_path: "{self.model_checkpoint_path}"\n']
        lines += [f'all_model_checkpoint_paths: "{p}"\n' for p in self.all_model_checkpoint_paths]
        return "".join(lines)


def _state_file(folder: Any, name: str | None) -> str:
    return os.path.join(str(folder), name or "checkpoint")


def write_state(folder: str, paths: list[str], name: str | None) -> None:
    """A relative path is stored from the folder, so that the folder can move."""
    stored = [p if os.path.isabs(p) else os.path.relpath(p, folder or ".") for p in paths]
    with open(_state_file(folder, name), "w") as file:
        file.write(str(CheckpointState(stored)))


def get_checkpoint_state(
    checkpoint_dir: Any, latest_filename: Any = None
) -> CheckpointState | None:
    path = _state_file(checkpoint_dir, latest_filename)
    if not os.path.isfile(path):
        return None
    with open(path) as file:
        stored = [line.split('"')[1] for line in file if '"' in line]
    paths = [os.path.join(str(checkpoint_dir), each) for each in stored[1:] or stored]
    return CheckpointState(paths) if paths else None


def latest_checkpoint(checkpoint_dir: Any, latest_filename: Any = None) -> str | None:
    state = get_checkpoint_state(checkpoint_dir, latest_filename)
    if state is None or not checkpoint_exists(state.model_checkpoint_path):
        return None
    return state.model_checkpoint_path


def checkpoint_exists(checkpoint_prefix: str) -> bool:
    return os.path.isfile(checkpoint_prefix + _SUFFIXES[0])


def remove_checkpoint(checkpoint_prefix: str) -> None:
    for suffix in _SUFFIXES:
        if os.path.isfile(checkpoint_prefix + suffix):
            os.remove(checkpoint_prefix + suffix)
    _paths.discard(checkpoint_prefix + ".meta")


def keep_newest(older: list[str], newest: str, most: int | None) -> list[str]:
    """Removes the oldest checkpoints past `most`, and gives the rest."""
    kept = [*(path for path in older if path != newest), newest]
    while most and len(kept) > most:
        remove_checkpoint(kept.pop(0))
    return kept
