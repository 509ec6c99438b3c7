"""Dates, times and durations. The only time zone is UTC, and it is not printed."""

from __future__ import annotations

import time as _time
from typing import Any

import _calendar

_SECOND = 1_000_000
_DAY = 86400 * _SECOND
_EPOCH = _calendar.DAY_OF_1970 * _DAY


class _Measured:
    """Compared and hashed by a count of microseconds."""

    _ticks: int

    def __hash__(self) -> int:
        return hash(self._ticks)

    def __eq__(self, other: Any) -> bool:
        return type(other) is type(self) and self._ticks == other._ticks

    def __lt__(self, other: Any) -> Any:
        return self._ticks < other._ticks if type(other) is type(self) else NotImplemented

    def __le__(self, other: Any) -> Any:
        return self._ticks <= other._ticks if type(other) is type(self) else NotImplemented


def _span(ticks: float) -> timedelta:
    return timedelta(microseconds=ticks)


class timedelta(_Measured):
    def __init__(
        self,
        days: float = 0,
        seconds: float = 0,
        microseconds: float = 0,
        milliseconds: float = 0,
        minutes: float = 0,
        hours: float = 0,
        weeks: float = 0,
    ) -> None:
        seconds = seconds + (((weeks * 7 + days) * 24 + hours) * 60 + minutes) * 60
        self._ticks = round(seconds * _SECOND + milliseconds * 1000 + microseconds)
        self.days, rest = divmod(self._ticks, _DAY)
        self.seconds, self.microseconds = divmod(rest, _SECOND)

    def total_seconds(self) -> float:
        return self._ticks / _SECOND

    def __str__(self) -> str:
        days = f"{self.days} day{'s' * (abs(self.days) != 1)}, " if self.days else ""
        fraction = f".{self.microseconds:06}" if self.microseconds else ""
        minutes, seconds = divmod(self.seconds, 60)
        return f"{days}{minutes // 60}:{minutes % 60:02}:{seconds:02}{fraction}"

    def __repr__(self) -> str:
        names = [name for name in ("days", "seconds", "microseconds") if getattr(self, name)]
        parts = [f"{name}={getattr(self, name)}" for name in names]
        return f"datetime.timedelta({', '.join(parts) or 0})"

    def __bool__(self) -> bool:
        return self._ticks != 0

    def __neg__(self) -> timedelta:
        return _span(-self._ticks)

    def __abs__(self) -> timedelta:
        return _span(abs(self._ticks))

    def __add__(self, other: Any) -> Any:
        return _span(self._ticks + other._ticks) if isinstance(other, timedelta) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __mul__(self, factor: float) -> timedelta:
        return _span(self._ticks * factor)

    __rmul__ = __mul__

    def __truediv__(self, by: Any) -> Any:
        return self._ticks / by._ticks if isinstance(by, timedelta) else _span(self._ticks / by)

    def __floordiv__(self, by: Any) -> Any:
        return self._ticks // by._ticks if isinstance(by, timedelta) else _span(self._ticks // by)


class timezone:
    utc: timezone


UTC = timezone.utc = timezone()  # noqa: UP017


class date(_Measured):
    _FIELDS: tuple[str, ...] = ("year", "month", "day")

    def __init__(self, year: int, month: int, day: int) -> None:
        if not 1 <= month <= 12:
            raise ValueError("month must be in 1..12")
        ordinal = _calendar.to_ordinal(year, month, day)
        if day < 1 or ordinal >= _calendar.to_ordinal(year, month + 1, 1):
            raise ValueError("day is out of range for month")
        self.year, self.month, self.day, self._ticks = year, month, day, ordinal * _DAY

    @classmethod
    def _at(cls, ticks: int) -> Any:
        fields = *_calendar.gmtime((ticks - _EPOCH) // _SECOND)[:6], ticks % _SECOND
        return cls(*fields[: len(cls._FIELDS)])

    @classmethod
    def fromtimestamp(cls, timestamp: float, tz: timezone | None = None) -> Any:
        return cls._at(round(timestamp * _SECOND) + _EPOCH)

    @classmethod
    def today(cls) -> Any:
        return cls.fromtimestamp(_time.time())

    @classmethod
    def fromisoformat(cls, text: str) -> Any:
        whole, _, fraction = text.partition(".")
        fields = "".join([each if each.isdigit() else " " for each in whole]).split()
        return cls(*map(int, fields + [fraction.ljust(6, "0")] * bool(fraction)))

    def toordinal(self) -> int:
        return self._ticks // _DAY

    def weekday(self) -> int:
        return (self.toordinal() - 1) % 7

    def isoweekday(self) -> int:
        return self.weekday() + 1

    def timetuple(self) -> Any:
        return _calendar.gmtime((self._ticks - _EPOCH) // _SECOND)

    def replace(self, **changes: int) -> Any:
        return type(self)(**{name: getattr(self, name) for name in self._FIELDS} | changes)

    def strftime(self, format: str) -> str:
        format = format.replace("%f", f"{self._ticks % _SECOND:06}")
        return _calendar.strftime(format, self.timetuple())

    def ctime(self) -> str:
        return self.strftime("%c")

    def isoformat(self) -> str:
        return self.strftime("%F")

    def __str__(self) -> str:
        return self.isoformat().replace("T", " ")

    def __format__(self, spec: str) -> str:
        return self.strftime(spec) if spec else str(self)

    def __repr__(self) -> str:
        fields = [getattr(self, name) for name in self._FIELDS]
        while len(fields) > 5 and not fields[-1]:
            fields.pop()
        return f"datetime.{type(self).__name__}{tuple(fields)}"

    def __add__(self, span: Any) -> Any:
        return (
            self._at(self._ticks + span._ticks) if isinstance(span, timedelta) else NotImplemented
        )

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, date):
            return _span(self._ticks - other._ticks)
        if not isinstance(other, timedelta):
            return NotImplemented
        return self + (-other if isinstance(self, datetime) else timedelta(-other.days))


class datetime(date):
    _FIELDS = (*date._FIELDS, "hour", "minute", "second", "microsecond")

    def __init__(
        self,
        year: int,
        month: int,
        day: int,
        hour: int = 0,
        minute: int = 0,
        second: int = 0,
        microsecond: int = 0,
    ) -> None:
        super().__init__(year, month, day)
        self.hour, self.minute, self.second, self.microsecond = hour, minute, second, microsecond
        for name, limit in zip(self._FIELDS[3:], (24, 60, 60, _SECOND)):
            if not 0 <= getattr(self, name) < limit:
                raise ValueError(f"{name} must be in 0..{limit - 1}")
        self._ticks += ((hour * 60 + minute) * 60 + second) * _SECOND + microsecond

    @classmethod
    def now(cls, tz: timezone | None = None) -> Any:
        return cls.today()

    @classmethod
    def utcfromtimestamp(cls, timestamp: float) -> Any:
        return cls.fromtimestamp(timestamp)

    utcnow = now

    @classmethod
    def strptime(cls, text: str, format: str) -> Any:
        fields, microsecond = _calendar.parse(text, format)
        return cls(*fields, microsecond)  # type: ignore[call-arg]

    def timestamp(self) -> float:
        return (self._ticks - _EPOCH) / _SECOND

    def date(self) -> Any:
        return date(self.year, self.month, self.day)

    def isoformat(self, sep: str = "T") -> str:
        return self.strftime(f"%F{sep}%T" + ".%f" * bool(self.microsecond))
