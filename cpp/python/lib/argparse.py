"""Command-line parsing, with argparse's actions, `nargs` and messages; no subcommands."""

from __future__ import annotations

import sys
from typing import Any, NoReturn

SUPPRESS, OPTIONAL, ZERO_OR_MORE, ONE_OR_MORE = "==SUPPRESS==", "?", "*", "+"
BooleanOptionalAction = "boolean_optional"
_FLAG_ACTIONS = ("store_const", "append_const", "count", "help", "version", BooleanOptionalAction)


class ArgumentTypeError(Exception):
    pass


class HelpFormatter:
    """Accepted as a `formatter_class`; help is always laid out in one plain way."""


ArgumentDefaultsHelpFormatter = RawDescriptionHelpFormatter = RawTextHelpFormatter = HelpFormatter


def FileType(mode: str = "r", **options: Any) -> Any:
    return lambda name: open(name, mode, **options)


class Namespace:
    def __init__(self, **values: Any) -> None:
        vars(self).update(values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Namespace) and vars(self) == vars(other)

    def __contains__(self, name: str) -> bool:
        return name in vars(self)

    def __repr__(self) -> str:
        return f"Namespace({', '.join([f'{key}={value!r}' for key, value in vars(self).items()])})"


class _Argument:
    def __init__(
        self,
        *names: str,
        action: Any = "store",
        nargs: Any = None,
        const: Any = None,
        default: Any = None,
        type: Any = None,
        choices: Any = None,
        required: bool = False,
        help: str | None = None,
        metavar: Any = None,
        dest: str | None = None,
        version: str | None = None,
    ) -> None:
        if action in ("store_true", "store_false"):
            action, const = "store_const", action == "store_true"
            default = not const if default is None else default
        if action not in ("store", "append", "extend", *_FLAG_ACTIONS):
            raise NotImplementedError(f"graphloop's argparse has no action {action!r}")
        self.option_strings = [name for name in names if name.startswith("-")]
        if self.option_strings:
            long_names = [name for name in names if name.startswith("--")] or list(names)
            dest = dest or long_names[0].lstrip("-").replace("-", "_")
            if action == BooleanOptionalAction:
                self.option_strings += ["--no-" + name[2:] for name in long_names]
        else:
            dest, required = dest or names[0], nargs not in ("?", "*")
        self.action, self.nargs = action, 0 if action in _FLAG_ACTIONS else nargs
        self.dest, self.const, self.default, self.type = dest, const, default, type
        self.choices, self.required, self.help, self.version = choices, required, help, version
        self.metavar = metavar or (dest.upper() if self.option_strings else dest)
        self.title = "/".join(self.option_strings) or self.metavar

    def bounds(self) -> tuple[int, int]:
        """The fewest and the most words that it takes."""
        known: dict[Any, Any] = {
            None: (1, 1),
            "?": (0, 1),
            "*": (0, sys.maxsize),
            "+": (1, sys.maxsize),
        }
        return known.get(self.nargs, (self.nargs, self.nargs))

    def usage(self) -> str:
        text = " ".join(self.option_strings[:1] + [str(self.metavar)] * (self.nargs != 0))
        return text if self.required else f"[{text}]"


def _is_option(word: str) -> bool:
    return len(word) > 1 and word[0] == "-" and not word[1:].replace(".", "", 1).isdigit()


class _ExclusiveGroup:
    def __init__(self, parser: ArgumentParser, required: bool) -> None:
        self._parser, self.required = parser, required
        self._members: list[_Argument] = []

    def add_argument(self, *names: str, **options: Any) -> _Argument:
        self._members.append(self._parser.add_argument(*names, **options))
        return self._members[-1]

    def check(self, seen: list[_Argument], namespace: Any) -> None:
        def is_given(each: _Argument) -> bool:
            return bool(each.option_strings) or vars(namespace).get(each.dest) not in (None, [])

        error = self._parser.error
        given = [each for each in seen if each in self._members and is_given(each)]
        for other in given:
            if other is not given[0]:
                error(f"argument {other.title}: not allowed with argument {given[0].title}")
        if self.required and not given:
            titles = " ".join([each.title for each in self._members])
            error(f"one of the arguments {titles} is required")


class ArgumentParser:
    def __init__(
        self,
        prog: str | None = None,
        usage: str | None = None,
        description: str | None = None,
        epilog: str | None = None,
        parents: Any = (),
        formatter_class: Any = HelpFormatter,
        add_help: bool = True,
        allow_abbrev: bool = True,
    ) -> None:
        self.prog = prog or sys.argv[0].rpartition("/")[2]
        self.usage, self.description, self.epilog = usage, description, epilog
        self.allow_abbrev = allow_abbrev
        self._actions: list[_Argument] = []
        self._groups: list[_ExclusiveGroup] = []
        self._defaults: dict[str, Any] = {}
        self._types: dict[Any, Any] = {None: str}
        if add_help:
            text = "show this help message and exit"
            self.add_argument("-h", "--help", action="help", default=SUPPRESS, help=text)
        for parent in parents:
            self._actions += parent._actions
            self._groups += parent._groups
            self._defaults.update(parent._defaults)

    def add_argument(self, *names: str, **options: Any) -> _Argument:
        argument = _Argument(*names, **options)
        if "default" not in options:
            argument.default = self._defaults.get(argument.dest, argument.default)
        self._actions.append(argument)
        return argument

    def add_argument_group(self, title: Any = None, description: Any = None) -> ArgumentParser:
        return self

    def add_mutually_exclusive_group(self, required: bool = False) -> _ExclusiveGroup:
        self._groups.append(_ExclusiveGroup(self, required))
        return self._groups[-1]

    def register(self, registry: str, name: Any, converter: Any) -> None:
        self._types[name] = converter

    def set_defaults(self, **defaults: Any) -> None:
        self._defaults.update(defaults)
        for argument in self._actions:
            argument.default = defaults.get(argument.dest, argument.default)

    def get_default(self, dest: str) -> Any:
        return {**self._defaults, **{each.dest: each.default for each in self._actions}}.get(dest)

    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        namespace, unknown = self.parse_known_args(args, namespace)
        if unknown:
            self.error("unrecognized arguments: " + " ".join(unknown))
        return namespace

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        namespace = Namespace() if namespace is None else namespace
        defaults = [(each.dest, each.default) for each in self._actions]
        for dest, default in [*defaults, *self._defaults.items()]:
            if default is not SUPPRESS and not hasattr(namespace, dest):
                setattr(namespace, dest, default)
        words = list(sys.argv[1:] if args is None else args)
        seen: list[_Argument] = []
        rest = self._parse_positionals(self._parse_options(words, namespace, seen), namespace, seen)
        unseen = [each for each in self._actions if each not in seen]
        if missing := [each.title for each in unseen if each.required]:
            self.error("the following arguments are required: " + ", ".join(missing))
        for group in self._groups:
            group.check(seen, namespace)
        for each in unseen:
            if isinstance(each.default, str) and vars(namespace).get(each.dest) is each.default:
                setattr(namespace, each.dest, self._convert(each, each.default))
        return namespace, rest

    def _find_option(self, name: str) -> tuple[str, _Argument] | None:
        options = {flag: each for each in self._actions for flag in each.option_strings}
        if name not in options and self.allow_abbrev and name.startswith("--"):
            near = [flag for flag in options if flag.startswith(name)]
            if len(near) > 1:
                self.error(f"ambiguous option: {name} could match {', '.join(near)}")
            name = near[0] if near else name
        return (name, options[name]) if name in options else None

    def _parse_options(self, words: list[str], namespace: Any, seen: list[_Argument]) -> list[str]:
        rest = []
        while words and (word := words.pop(0)) != "--":
            name, equals, attached = word.partition("=")
            found = self._find_option(name)
            is_short = len(word) > 2 and not word.startswith("--")
            if found is None and is_short and (found := self._find_option(word[:2])):
                # "-n5" is "-n 5", and "-vv" is "-v -v".
                equals = ""
                words.insert(0, word[2:] if found[1].nargs != 0 else "-" + word[2:])
            if found is None or not _is_option(word):
                rest.append(word)
                continue
            flag, argument = found
            least, most = argument.bounds()
            values = [attached] if equals else []
            while not equals and words and len(values) < most and not _is_option(words[0]):
                values.append(words.pop(0))
            if not least <= len(values) <= most:
                amounts: dict[Any, str] = {None: "one argument", "+": "at least one argument"}
                wanted = amounts.get(argument.nargs, f"{least} arguments")
                self.error(f"argument {argument.title}: expected {wanted}")
            self._apply(argument, flag, values, namespace)
            seen.append(argument)
        return rest + words

    def _parse_positionals(
        self, words: list[str], namespace: Any, seen: list[_Argument]
    ) -> list[str]:
        waiting = [each for each in self._actions if not each.option_strings]
        while waiting:
            argument = waiting.pop(0)
            least, most = argument.bounds()
            free = [word for word in words if not _is_option(word)]
            spare = len(free) - sum([each.bounds()[0] for each in waiting])
            values = free[: max(least, min(most, spare))]
            if len(values) >= least and (values or argument.default is None):
                for value in values:
                    words.remove(value)
                self._apply(argument, "", values, namespace)
                seen.append(argument)
        return words

    def _convert(self, argument: _Argument, word: str) -> Any:
        convert = self._types.get(argument.type, argument.type)
        try:
            return convert(word)
        except ArgumentTypeError as error:
            self.error(f"argument {argument.title}: {error}")
        except (TypeError, ValueError):
            self.error(f"argument {argument.title}: invalid {convert.__name__} value: {word!r}")

    def _apply(self, argument: _Argument, flag: str, words: list[str], namespace: Any) -> None:
        values = [self._convert(argument, word) for word in words]
        for each in values:
            if argument.choices is not None and each not in argument.choices:
                choices = ", ".join(map(str, argument.choices))
                self.error(
                    f"argument {argument.title}: invalid choice: {each!r} (choose from {choices})"
                )
        value: Any = values
        if argument.nargs in (None, "?", 0):
            value = values[0] if values else argument.const
        before: Any = getattr(namespace, argument.dest, None)
        if argument.action in ("help", "version"):
            print(argument.version or self.format_help().rstrip())
            self.exit()
        elif argument.action in ("append", "append_const", "extend"):
            value = [*(before or ()), *(values if argument.action == "extend" else [value])]
        elif argument.action == "count":
            value = (before or 0) + 1
        elif argument.action == BooleanOptionalAction:
            value = not flag.startswith("--no-")
        setattr(namespace, argument.dest, value)

    def format_usage(self) -> str:
        words = [self.prog, *[each.usage() for each in self._actions]]
        return f"usage: {self.usage or ' '.join(words)}\n"

    def format_help(self) -> str:
        rows = [f"  {each.title:<22}{each.help or ''}".rstrip() for each in self._actions]
        parts = self.format_usage().rstrip(), self.description, "\n".join(rows), self.epilog
        return "\n\n".join(filter(None, parts)) + "\n"

    def print_usage(self, file: Any = None) -> None:
        print(self.format_usage(), end="", file=file)

    def print_help(self, file: Any = None) -> None:
        print(self.format_help(), end="", file=file)

    def exit(self, status: int = 0, message: str | None = None) -> NoReturn:
        sys.stderr.write(message or "")
        sys.exit(status)

    def error(self, message: str) -> NoReturn:
        self.print_usage(sys.stderr)
        self.exit(2, f"{self.prog}: error: {message}\n")
