"""`tf.app.run` and `tf.flags`: options that are read from `sys.argv`."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any


class _Flag:
    def __init__(self, default: Any, help: str, parse: Callable[[str], Any]) -> None:
        self.default = parse(default) if isinstance(default, str) else default
        self.value = self.default
        self.help = help
        self.parse = parse


class FlagValues:
    """Parses the command line when a flag is first read, as TensorFlow's wrapper does."""

    def __init__(self) -> None:
        vars(self).update(_flags={}, _parsed=False)

    def __call__(self, argv: list[str], known_only: bool = False) -> list[str]:
        """Returns the arguments that are not flags. Unknown flags are always among them."""
        del known_only
        vars(self)["_parsed"] = True
        rest, pending = list(argv[:1]), list(argv[1:])
        while pending:
            argument = pending.pop(0)
            if not (argument.startswith("-") and self._take(argument.lstrip("-"), pending)):
                rest.append(argument)
        return rest

    def _take(self, argument: str, following: list[str]) -> bool:
        name, equals, text = argument.partition("=")
        negated = name not in self._flags and name.startswith("no")
        flag = self._flags.get(name[2:] if negated else name)
        if flag is None or (negated and flag.parse is not _boolean):
            return False
        if not equals and flag.parse is _boolean:
            flag.value = not negated
        elif equals or following:
            flag.value = flag.parse(text if equals else following.pop(0))
        else:
            raise ValueError(f"Missing value for flag --{name}")
        return True

    def __getattr__(self, name: str) -> Any:
        if name not in self._flags:
            raise AttributeError(f"No flag named '{name}' is defined")
        if not self._parsed:
            self(sys.argv)
        return self._flags[name].value

    def __setattr__(self, name: str, value: Any) -> None:
        self.__getattr__(name)
        self._flags[name].value = value

    def __getitem__(self, name: str) -> _Flag:
        return self._flags[name]

    def __iter__(self) -> Any:
        return iter(self._flags)

    def flag_values_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._flags}


FLAGS = FlagValues()


def _boolean(text: str) -> bool:
    if text.lower() not in ("true", "t", "1", "false", "f", "0"):
        raise ValueError(f"Non-boolean argument to boolean flag: {text}")
    return text.lower() in ("true", "t", "1")


def _define(name: str, default: Any, help: str, parse: Callable[[Any], Any]) -> None:
    if name in FLAGS:
        raise ValueError(f"The flag '{name}' is defined twice.")
    FLAGS._flags[name] = _Flag(default, help, parse)


def _definer(parse: Callable[[str], Any]) -> Callable[..., None]:
    return lambda name, default, help="": _define(name, default, help, parse)


def _number_definer(kind: Callable[[Any], Any]) -> Callable[..., None]:
    def define(
        name: str, default: Any, help: str = "", lower_bound: Any = None, upper_bound: Any = None
    ) -> None:
        def parse(text: Any) -> Any:
            value = kind(text)
            is_low = lower_bound is not None and value < lower_bound
            if is_low or (upper_bound is not None and value > upper_bound):
                raise ValueError(f"flag --{name}={text}: out of range")
            return value

        _define(name, default if default is None else parse(default), help, parse)

    return define


def DEFINE_enum(name: str, default: Any, enum_values: Any, help: str = "") -> None:
    def parse(text: str) -> str:
        if text not in enum_values:
            raise ValueError(f"flag --{name}={text}: should be one of <{'|'.join(enum_values)}>")
        return text

    _define(name, default, help, parse)


DEFINE_string = _definer(str)
DEFINE_integer = _number_definer(int)
DEFINE_float = _number_definer(float)
DEFINE_boolean = _definer(_boolean)
DEFINE_list = _definer(lambda text: [item.strip() for item in text.split(",") if item])


def run(main: Callable[[list[str]], Any] | None = None, argv: list[str] | None = None) -> None:
    main = main or sys.modules["__main__"].main
    sys.exit(main(FLAGS(sys.argv if argv is None else argv)))
