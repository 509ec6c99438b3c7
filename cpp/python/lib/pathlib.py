"""Paths as objects."""

from __future__ import annotations

import os
from typing import Any

from _paths import read_file


class Path:
    def __init__(self, *parts: Any) -> None:
        text = os.path.join("", *parts)
        names = [name for name in text.split("/") if name not in ("", ".")]
        self.parts = ("/", *names) if text.startswith("/") else tuple(names)
        self.name = names[-1] if names else ""
        self.stem, self.suffix = os.path.splitext(self.name)

    def __str__(self) -> str:
        return os.path.join("", *self.parts) or "."

    __fspath__ = as_posix = __str__

    def __repr__(self) -> str:
        return f"PosixPath({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Path) and self.parts == other.parts

    def __lt__(self, other: Path) -> bool:
        return self.parts < other.parts

    def __hash__(self) -> int:
        return hash(self.parts)

    def joinpath(self, *parts: Any) -> Path:
        return Path(self, *parts)

    __truediv__ = joinpath

    def __rtruediv__(self, other: Any) -> Path:
        return Path(other, self)

    @staticmethod
    def cwd() -> Path:
        return Path(os.getcwd())

    @property
    def parent(self) -> Path:
        return Path(*self.parts[:-1]) if self.name else self

    @property
    def parents(self) -> tuple[Path, ...]:
        return (self.parent, *self.parent.parents) if self.name else ()

    def with_name(self, name: str) -> Path:
        return self.parent / name

    def with_suffix(self, suffix: str) -> Path:
        return self.with_name(self.stem + suffix)

    def resolve(self) -> Path:
        return Path(os.path.abspath(self))

    absolute = expanduser = resolve
    exists, is_file, is_dir = os.path.exists, os.path.isfile, os.path.isdir
    unlink, rmdir, read_bytes = os.remove, os.rmdir, read_file

    def mkdir(self, mode: int = 0o777, parents: bool = False, exist_ok: bool = False) -> None:
        os.makedirs(self, mode, exist_ok)

    def iterdir(self) -> Any:
        return (self / name for name in os.listdir(self))

    def glob(self, pattern: str) -> Any:
        import glob

        return map(Path, glob.glob(str(self / pattern), recursive=True))

    def rglob(self, pattern: str) -> Any:
        return self.glob("**/" + pattern)

    def open(self, *args: Any, **kwargs: Any) -> Any:
        return open(self, *args, **kwargs)

    def read_text(self, encoding: str | None = None) -> str:
        return self.open(encoding=encoding).read()

    def write_text(self, data: str, encoding: str | None = None) -> int:
        return self.open("w", encoding=encoding).write(data)

    def write_bytes(self, data: bytes) -> int:
        return self.open("wb").write(data)


PosixPath = PurePath = Path
