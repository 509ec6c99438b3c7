"""Loggers in a tree, with levels, handlers and formatters."""

from __future__ import annotations

import sys
import time
from typing import Any

import _run

NOTSET, DEBUG, INFO, WARNING, ERROR, CRITICAL = 0, 10, 20, 30, 40, 50
WARN, FATAL = WARNING, CRITICAL
BASIC_FORMAT = "%(levelname)s:%(name)s:%(message)s"

_names = {0: "NOTSET", 10: "DEBUG", 20: "INFO", 30: "WARNING", 40: "ERROR", 50: "CRITICAL"}
_disabled_up_to = NOTSET


def getLevelName(level: Any) -> Any:
    numbers = {"WARN": WARN, "FATAL": FATAL} | {name: number for number, name in _names.items()}
    return _names.get(level) or numbers.get(level, f"Level {level}")


def addLevelName(level: int, name: str) -> None:
    _names[level] = name


def disable(level: int = CRITICAL) -> None:
    global _disabled_up_to
    _disabled_up_to = level


class LogRecord:
    def __init__(self, name: str, level: int, msg: Any, args: Any, exc_info: Any) -> None:
        self.name, self.levelno, self.levelname = name, level, getLevelName(level)
        self.msg, self.exc_info = msg, exc_info
        self.args = args[0] if len(args) == 1 and isinstance(args[0], dict) and args[0] else args
        self.pathname, self.lineno, self.funcName = _run.caller()
        self.filename = self.pathname.rpartition("/")[2]
        self.module = self.filename.removesuffix(".py")
        self.created = time.time()
        self.msecs = self.created % 1 * 1000
        self.process, self.processName = 1, "MainProcess"
        self.thread, self.threadName = 1, "MainThread"

    def getMessage(self) -> str:
        return str(self.msg) % self.args if self.args else str(self.msg)


class Formatter:
    def __init__(self, fmt: str | None = None, datefmt: str | None = None, style: str = "%"):
        self._fmt = fmt or ("{message}" if style == "{" else "%(message)s")
        self.datefmt, self._style = datefmt, style

    def formatTime(self, record: Any, datefmt: str | None = None) -> str:
        text = time.strftime(datefmt or "%Y-%m-%d %H:%M:%S", time.localtime(record.created))
        return text if datefmt else f"{text},{int(record.msecs):03d}"

    def format(self, record: Any) -> str:
        record.message = record.getMessage()
        if "asctime" in self._fmt:
            record.asctime = self.formatTime(record, self.datefmt)
        fields = vars(record)
        text = self._fmt.format(**fields) if self._style == "{" else self._fmt % fields
        if record.exc_info:
            import traceback

            text += "\n" + "".join(traceback.format_exception(record.exc_info[1])).rstrip()
        return text


class _Gate:
    """What loggers and handlers share: a level and filters."""

    def __init__(self, level: Any = NOTSET) -> None:
        self.filters: list[Any] = []
        self.setLevel(level)

    def setLevel(self, level: Any) -> None:
        number = level if isinstance(level, int) else getLevelName(level)
        if not isinstance(number, int):
            raise ValueError(f"Unknown level: {level!r}")
        self.level = number

    def addFilter(self, test: Any) -> None:
        self.filters.append(test)

    def filter(self, record: LogRecord) -> bool:
        return all([getattr(test, "filter", test)(record) for test in self.filters])


class Filter:
    def __init__(self, name: str = "") -> None:
        self.name = name

    def filter(self, record: LogRecord) -> bool:
        return not self.name or f"{record.name}.".startswith(f"{self.name}.")


class Handler(_Gate):
    formatter: Formatter | None = None

    def setFormatter(self, fmt: Formatter) -> None:
        self.formatter = fmt

    def format(self, record: LogRecord) -> str:
        return (self.formatter or Formatter()).format(record)

    def emit(self, record: LogRecord) -> None:
        raise _run.mistake(NotImplementedError("emit must be implemented by Handler subclasses"))

    def flush(self) -> None:
        """Nothing is ever buffered."""

    close = flush


class NullHandler(Handler):
    def emit(self, record: LogRecord) -> None:
        pass


class StreamHandler(Handler):
    terminator = "\n"

    def __init__(self, stream: Any = None) -> None:
        super().__init__()
        self.stream = sys.stderr if stream is None else stream

    def emit(self, record: LogRecord) -> None:
        try:
            self.stream.write(self.format(record) + self.terminator)
        except (TypeError, ValueError, KeyError) as error:
            sys.stderr.write(f"--- Logging error ---\n{type(error).__name__}: {error}\n")


class FileHandler(StreamHandler):
    def __init__(self, filename: Any, mode: str = "a", encoding: str | None = None) -> None:
        super().__init__(open(filename, mode, encoding=encoding))


def _logs_at(level: int) -> Any:
    return lambda self, msg, *args, **options: self.log(level, msg, *args, **options)


class Logger(_Gate):
    def __init__(self, name: str, level: Any = NOTSET, parent: Logger | None = None) -> None:
        super().__init__(level)
        self.name, self.parent = name, parent
        self.handlers: list[Handler] = []
        self.propagate, self.disabled = True, False

    def __repr__(self) -> str:
        return f"<Logger {self.name} ({getLevelName(self.getEffectiveLevel())})>"

    def getChild(self, suffix: str) -> Logger:
        return getLogger(suffix if self is root else f"{self.name}.{suffix}")

    def getEffectiveLevel(self) -> int:
        return self.level or (self.parent.getEffectiveLevel() if self.parent else NOTSET)

    def isEnabledFor(self, level: int) -> bool:
        return not self.disabled and level > _disabled_up_to and level >= self.getEffectiveLevel()

    def addHandler(self, handler: Handler) -> None:
        if handler not in self.handlers:
            self.handlers.append(handler)

    def removeHandler(self, handler: Handler) -> None:
        if handler in self.handlers:
            self.handlers.remove(handler)

    def _reachable(self) -> list[Handler]:
        return self.handlers + (self.parent._reachable() if self.parent and self.propagate else [])

    def hasHandlers(self) -> bool:
        return bool(self._reachable())

    def log(
        self, level: int, msg: Any, *args: Any, exc_info: Any = None, extra: Any = None
    ) -> None:
        if not self.isEnabledFor(level):
            return
        record = LogRecord(self.name, level, msg, args, exc_info and sys.exc_info())
        vars(record).update(extra or {})
        if self.filter(record):
            for handler in self._reachable() or [_last_resort]:
                if level >= handler.level and handler.filter(record):
                    handler.emit(record)

    debug, info, error = _logs_at(DEBUG), _logs_at(INFO), _logs_at(ERROR)
    warning = warn = _logs_at(WARNING)
    critical = fatal = _logs_at(CRITICAL)

    def exception(self, msg: Any, *args: Any, exc_info: Any = True) -> None:
        self.log(ERROR, msg, *args, exc_info=exc_info)


root = Logger("root", WARNING)
_loggers = {"root": root}
_last_resort = StreamHandler()
_last_resort.setLevel(WARNING)


def getLogger(name: str | None = None) -> Logger:
    if name and name not in _loggers:
        _loggers[name] = Logger(name, parent=getLogger(name.rpartition(".")[0]))
    return _loggers[name or "root"]


def basicConfig(
    *,
    level: Any = None,
    format: str | None = None,
    datefmt: str | None = None,
    style: str = "%",
    stream: Any = None,
    filename: Any = None,
    filemode: str = "a",
    encoding: str | None = None,
    handlers: Any = None,
    force: bool = False,
) -> None:
    if root.handlers and not force:
        return
    if handlers is None:
        handlers = [
            FileHandler(filename, filemode, encoding) if filename else StreamHandler(stream)
        ]
    formatter = Formatter(format, datefmt, style) if format else Formatter(BASIC_FORMAT, datefmt)
    root.handlers = list(handlers)
    for handler in root.handlers:
        handler.setFormatter(handler.formatter or formatter)
    if level is not None:
        root.setLevel(level)


def _on_root(method: str) -> Any:
    def call(*args: Any, **options: Any) -> None:
        basicConfig()
        getattr(root, method)(*args, **options)

    return call


_METHODS = "critical debug error exception fatal info log warn warning"
globals().update({method: _on_root(method) for method in _METHODS.split()})
