"""`tf.train.Coordinator`. There are no queues here, so it has no thread to wait for."""

from __future__ import annotations

from typing import Any

from _tensorflow import error_class


class Coordinator:
    def __init__(self) -> None:
        self.clear_stop()

    def clear_stop(self) -> None:
        self._stopped = False
        self._error: BaseException | None = None

    def should_stop(self) -> bool:
        return self._stopped

    def request_stop(self, ex: BaseException | None = None) -> None:
        if not self._stopped and not isinstance(ex, error_class("OutOfRangeError")):
            self._error = ex
        self._stopped = True

    def join(self, threads: Any = None, stop_grace_period_secs: float = 120) -> None:
        if self._error is not None:
            raise self._error


def start_queue_runners(sess: Any = None, coord: Any = None, daemon: bool = True) -> list[Any]:
    return []
