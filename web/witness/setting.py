"""What this run is for, which code is the job's own, and how a library is patched as it loads."""

from __future__ import annotations

import functools
import importlib.util
import json
import os
import sys
from types import FrameType
from typing import Any, Callable

# web/cli/real/trial.ts writes it.
SETTING: dict[str, Any] = json.loads(os.environ["GRAPHLOOP_WITNESS"])
OPS = "tensorflow.python.framework.ops"


def is_within(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


@functools.lru_cache(maxsize=None)
def own_path(filename: str) -> str | None:
    """The way to a file from the top of the project, if it is in there."""
    path = os.path.realpath(filename)
    if not os.path.isfile(path) or not is_within(path, SETTING["copy"]):
        return None
    return os.path.relpath(path, SETTING["copy"]).replace(os.sep, "/")


def is_own(frame: FrameType) -> bool:
    return own_path(frame.f_code.co_filename) is not None


def unrecorded(work: Callable[[], None]) -> None:
    """The probe must not take our runs and nodes for the job's. The work may not raise."""
    sys.modules["graphloop_probe"]._hooks.guarded(lambda _: work())


class Loading:
    """A finder that finds nothing of its own, and has some work done once a module has loaded."""

    def __init__(self) -> None:
        self._waiting: dict[str, list[Callable[[Any], Any]]] = {}
        sys.meta_path.insert(0, self)

    def after(self, name: str, work: Callable[[Any], Any]) -> None:
        if name in sys.modules:
            work(sys.modules[name])
        else:
            self._waiting.setdefault(name, []).append(work)

    def find_spec(self, name: str, *_: Any) -> Any:
        works = self._waiting.pop(name, [])
        spec: Any = importlib.util.find_spec(name) if works else None
        # It may only be asked whether the module is there.
        self._waiting.update({name: works} if works else {})
        if spec is not None:
            load = spec.loader.exec_module

            def load_and_work(module: Any) -> None:
                load(module)
                for work in self._waiting.pop(name, []) if module.__name__ == name else ():
                    work(module)

            spec.loader.exec_module = load_and_work
        return spec


LOADING = Loading()


def patch(module: str, path: str, wrap: Callable[[Any], Any]) -> None:
    """Replaces a function or method with `wrap` of it, if this version of the library has it."""

    def replace(owner: Any) -> None:
        *classes, name = path.split(".")
        for cls in classes:
            owner = getattr(owner, "__dict__", {}).get(cls)
        if owner is None:
            return
        holders = owner.__mro__[:-1] if classes else [owner]
        original = next(filter(None, (vars(one).get(name) for one in holders)), None)
        if original is not None:
            setattr(owner, name, functools.wraps(original)(wrap(original)))

    LOADING.after(module, replace)
