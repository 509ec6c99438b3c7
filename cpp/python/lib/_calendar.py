"""The Gregorian calendar behind `time` and `datetime`. Local time is UTC."""

from __future__ import annotations

import time
from collections import namedtuple
from typing import Any

MONTHS = """January February March April May June July August September October November
December""".split()
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
DAY_OF_1970 = 719163

_Fields = namedtuple(
    "_Fields", "tm_year tm_mon tm_mday tm_hour tm_min tm_sec tm_wday tm_yday tm_isdst"
)
# For each numeric directive: its place in a struct_time, and its digits.
_NUMBERS = {
    "Y": (0, 4),
    "m": (1, 2),
    "d": (2, 2),
    "H": (3, 2),
    "M": (4, 2),
    "S": (5, 2),
    "j": (7, 3),
}
_RANGES = {"m": (1, 12), "d": (1, 31), "H": (0, 23), "M": (0, 59), "S": (0, 61), "j": (1, 366)}
_SHORTHANDS = {
    "F": "%Y-%m-%d",
    "T": "%H:%M:%S",
    "X": "%H:%M:%S",
    "R": "%H:%M",
    "D": "%m/%d/%y",
    "x": "%m/%d/%y",
    "c": "%a %b %e %H:%M:%S %Y",
}


class struct_time(_Fields):
    def __new__(cls, fields: Any) -> Any:
        return tuple.__new__(cls, fields)

    def __repr__(self) -> str:
        return "time." + super().__repr__()


def to_ordinal(year: int, month: int, day: int) -> int:
    """The day's number, with 1 January of year 1 as 1. Month 13 is the next January."""
    # Counted from March, a year has its leap day last.
    years, months = divmod(year * 12 + month - 3, 12)
    leap_days = years // 4 - years // 100 + years // 400
    return years * 365 + leap_days + (153 * months + 2) // 5 + day - 306


def from_ordinal(ordinal: int) -> tuple[int, int, int]:
    year, month = ordinal * 400 // 146097 + 2, 12
    while to_ordinal(year, 1, 1) > ordinal:
        year -= 1
    while to_ordinal(year, month, 1) > ordinal:
        month -= 1
    return year, month, ordinal - to_ordinal(year, month, 0)


def gmtime(seconds: float | None = None) -> struct_time:
    days, rest = divmod(int((time.time() if seconds is None else seconds) // 1), 86400)
    ordinal = days + DAY_OF_1970
    year, month, day = from_ordinal(ordinal)
    clock = rest // 3600, rest // 60 % 60, rest % 60
    day_of_year = ordinal - to_ordinal(year, 1, 0)
    return struct_time((year, month, day, *clock, (ordinal - 1) % 7, day_of_year, 0))


def mktime(t: Any) -> float:
    return (to_ordinal(*t[:3]) - DAY_OF_1970) * 86400.0 + t[3] * 3600 + t[4] * 60 + t[5]


def _directive(code: str, t: Any) -> str:
    if code in _NUMBERS:
        return str(t[_NUMBERS[code][0]]).zfill(_NUMBERS[code][1])
    if code in _SHORTHANDS:
        return strftime(_SHORTHANDS[code], t)
    month, weekday = MONTHS[t[1] - 1], WEEKDAYS[t[6]]
    texts = {"B": month, "b": month[:3], "h": month[:3], "A": weekday, "a": weekday[:3]}
    texts |= {"y": f"{t[0] % 100:02}", "e": f"{t[2]:2}", "w": str((t[6] + 1) % 7)}
    texts |= {"I": f"{t[3] % 12 or 12:02}", "p": "AM" if t[3] < 12 else "PM"}
    texts |= {"s": str(int(mktime(t))), "Z": "UTC", "z": "+0000", "%": "%"}
    return texts.get(code, "%" + code)


def strftime(format: str, t: Any = None) -> str:
    t = t or gmtime()
    letters = iter(format)
    return "".join([_directive(next(letters, ""), t) if each == "%" else each for each in letters])


def parse(text: str, format: str) -> tuple[list[int], int]:
    """The fields from year to second, and the microseconds."""
    import re

    def pattern(found: Any) -> str:
        code = found[1]
        if code in _NUMBERS or code in ("y", "f"):
            digits = _NUMBERS[code][1] if code in _NUMBERS else {"y": 2, "f": 6}[code]
            return rf"(?P<{code}>\d{{1,{digits}}})"
        if code in ("B", "b", "A", "a"):
            return f"(?P<{code.lower()}>[A-Za-z]+)"
        raise ValueError(f"'{code}' is a bad directive in format '{format}'")

    matched = re.fullmatch(re.sub("%(.)", pattern, re.escape(format)), text)
    found = matched.groupdict() if matched else {}
    in_range = [low <= int(found.get(code, low)) <= high for code, (low, high) in _RANGES.items()]
    if matched is None or not all(in_range):
        raise ValueError(f"time data {text!r} does not match format {format!r}")
    fields = [int(found.get(code, start)) for code, start in zip("YmdHMS", (1900, 1, 1, 0, 0, 0))]
    if "y" in found:
        fields[0] = (int(found["y"]) - 69) % 100 + 1969
    if "b" in found:
        fields[1] = [month[:3] for month in MONTHS].index(found["b"][:3].title()) + 1
    if "j" in found:
        fields[:3] = from_ordinal(to_ordinal(fields[0], 1, int(found["j"])))
    return fields, int(found.get("f", "").ljust(6, "0"))


def strptime(text: str, format: str) -> struct_time:
    return struct_time((*gmtime(mktime(parse(text, format)[0]))[:8], -1))


def asctime(t: Any = None) -> str:
    return strftime("%c", t)


def ctime(seconds: float | None = None) -> str:
    return asctime(gmtime(seconds))


localtime = gmtime
