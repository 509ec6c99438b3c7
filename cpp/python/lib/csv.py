"""Comma-separated values, in Excel's dialect with any delimiter."""

from __future__ import annotations

from typing import Any

QUOTE_MINIMAL, QUOTE_ALL, QUOTE_NONNUMERIC, QUOTE_NONE = range(4)


class Error(Exception):
    pass


class reader:
    def __init__(
        self,
        lines: Any,
        *,
        delimiter: str = ",",
        quotechar: str | None = '"',
        quoting: int = QUOTE_MINIMAL,
        skipinitialspace: bool = False,
    ) -> None:
        self._lines, self._delimiter, self._skips = iter(lines), delimiter, skipinitialspace
        self._quote = "" if quoting == QUOTE_NONE else quotechar or ""
        self._numeric = quoting == QUOTE_NONNUMERIC
        self.line_num = 0

    def __iter__(self) -> reader:
        return self

    def __next__(self) -> list[Any]:
        line = next(self._lines)
        self.line_num += 1
        if not isinstance(line, str):
            raise Error("iterator should return strings (the file should be opened in text mode)")
        if not line.rstrip("\r\n"):
            return []
        if not (self._skips or self._numeric or (self._quote and self._quote in line)):
            return line.rstrip("\r\n").split(self._delimiter)
        row: list[Any] = []
        more = self._delimiter
        while more:
            line = line.lstrip(" ") if self._skips else line
            is_quoted = self._quote and line.startswith(self._quote)
            quoted, line = self._take_quoted(line[1:]) if is_quoted else ("", line)
            bare, more, line = line.partition(self._delimiter)
            field = quoted + (bare if more else bare.rstrip("\r\n"))
            row.append(float(field) if self._numeric and field and not is_quoted else field)
        return row

    def _take_quoted(self, line: str) -> tuple[str, str]:
        """The text up to the closing quote, which may be lines later, and what follows it."""
        field = ""
        while line:
            part, quote, line = line.partition(self._quote)
            field += part
            if not quote:
                line = next(self._lines, "")
                self.line_num += 1
            elif line.startswith(quote):
                field, line = field + quote, line[1:]
            else:
                break
        return field, line


class writer:
    def __init__(
        self,
        file: Any,
        *,
        delimiter: str = ",",
        quotechar: str = '"',
        quoting: int = QUOTE_MINIMAL,
        lineterminator: str = "\r\n",
    ) -> None:
        self._file, self._delimiter, self._end = file, delimiter, lineterminator
        self._quote, self._quoting = quotechar, quoting

    def _field(self, value: Any) -> str:
        text = "" if value is None else str(value)
        special = any(each in text for each in (self._delimiter, self._quote, "\r", "\n"))
        if special and self._quoting == QUOTE_NONE:
            raise Error("need to escape, but no escapechar set")
        is_text = self._quoting == QUOTE_NONNUMERIC and not hasattr(value, "__float__")
        if special or is_text or self._quoting == QUOTE_ALL:
            return self._quote + text.replace(self._quote, self._quote * 2) + self._quote
        return text

    def writerow(self, row: Any) -> Any:
        return self._file.write(self._delimiter.join(map(self._field, row)) + self._end)

    def writerows(self, rows: Any) -> None:
        for row in rows:
            self.writerow(row)


class DictReader:
    def __init__(
        self, f: Any, fieldnames: Any = None, restkey: Any = None, restval: Any = None, **form: Any
    ) -> None:
        self.reader, self.restkey, self.restval = reader(f, **form), restkey, restval
        self.fieldnames = list(next(self.reader, ()) if fieldnames is None else fieldnames)

    def __iter__(self) -> DictReader:
        return self

    def __next__(self) -> dict[Any, Any]:
        while not (row := next(self.reader)):
            pass
        record = dict.fromkeys(self.fieldnames, self.restval) | dict(zip(self.fieldnames, row))
        if rest := row[len(self.fieldnames) :]:
            record[self.restkey] = rest
        return record


class DictWriter:
    def __init__(
        self, f: Any, fieldnames: Any, restval: Any = "", extrasaction: str = "raise", **form: Any
    ) -> None:
        self.writer, self.fieldnames = writer(f, **form), list(fieldnames)
        self.restval, self.extrasaction = restval, extrasaction

    def writeheader(self) -> Any:
        return self.writer.writerow(self.fieldnames)

    def writerow(self, record: Any) -> Any:
        extras = [repr(key) for key in record if key not in self.fieldnames]
        if extras and self.extrasaction == "raise":
            raise ValueError("dict contains fields not in fieldnames: " + ", ".join(extras))
        return self.writer.writerow([record.get(key, self.restval) for key in self.fieldnames])

    def writerows(self, records: Any) -> None:
        for record in records:
            self.writerow(record)
