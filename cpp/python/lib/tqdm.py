"""`tqdm` as it is with `disable=True`, but for counting: the loop runs, and no bar is drawn."""

from __future__ import annotations

import sys
from typing import Any

import _run

_run.note("tqdm's progress bars are not drawn here.")


class tqdm:
    def __init__(
        self, iterable: Any = None, desc: str = "", total: Any = None, *_: Any, **options: Any
    ) -> None:
        self.iterable = iterable
        self.desc = desc
        self.total = len(iterable) if total is None and hasattr(iterable, "__len__") else total
        self.n = options.get("initial", 0)

    def __iter__(self) -> Any:
        for item in self.iterable:
            yield item
            self.n += 1

    def __len__(self) -> int:
        return self.total

    def __bool__(self) -> bool:
        return self.total != 0

    def __enter__(self) -> tqdm:
        return self

    def update(self, n: int = 1) -> None:
        self.n += n

    def reset(self, total: Any = None) -> None:
        self.n, self.total = 0, total or self.total

    @staticmethod
    def write(s: str, file: Any = None, end: str = "\n") -> None:
        print(s, file=file, end=end)

    def refresh(self, *args: Any, **kwargs: Any) -> None:
        """Stands for each method that only changes what the bar shows."""

    __exit__ = close = clear = refresh
    set_description = set_description_str = set_postfix = set_postfix_str = refresh


def trange(*args: int, **options: Any) -> tqdm:
    return tqdm(range(*args), **options)


tqdm_notebook, tnrange = tqdm, trange
for _name in "auto", "autonotebook", "notebook", "std":
    globals()[_name] = sys.modules["tqdm." + _name] = sys.modules["tqdm"]
