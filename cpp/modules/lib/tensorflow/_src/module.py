"""`tf.Module`: an object that finds the variables and modules among its attributes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import VariableCore

from tensorflow._src import graphs, nest


def _snake_case(name: str) -> str:
    def starts_word(i: int) -> bool:
        follows_word = name[i - 1].islower() or name[i - 1].isdigit()
        return i > 0 and name[i].isupper() and (follows_word or name[i + 1 : i + 2].islower())

    return "".join("_" * starts_word(i) + letter.lower() for i, letter in enumerate(name))


class Trackable:
    """An object of Keras's that a checkpoint can hold."""

    def _saved_children(self) -> dict[str, Any]:
        raise NotImplementedError

    def _module_members(self) -> list[Any]:
        """The variables that a Module finds in it."""
        return []

    @property
    def submodules(self) -> tuple[Any, ...]:
        """A layer of Keras 2 is a Module."""
        return tuple(getattr(self, "_flatten_layers", list)()[1:])


class Module:
    def __init__(self, name: str | None = None) -> None:
        if name is None:
            name = _snake_case(type(self).__name__)
        elif not name.isidentifier():
            raise ValueError(
                f"{name!r} is not a valid module name. Module names must be valid Python "
                "identifiers (e.g. a valid class name)."
            )
        self._name = name
        with graphs.name_scope(name) as self._scope_name:
            pass

    @property
    def name(self) -> str:
        return self._name

    @property
    def name_scope(self) -> Any:
        return graphs.name_scope(self._scope_name)

    @property
    def variables(self) -> tuple[Any, ...]:
        return self._find(lambda value: isinstance(value, VariableCore))

    @property
    def trainable_variables(self) -> tuple[Any, ...]:
        return tuple(variable for variable in self.variables if variable.trainable)

    @property
    def non_trainable_variables(self) -> tuple[Any, ...]:
        return tuple(variable for variable in self.variables if not variable.trainable)

    @property
    def submodules(self) -> tuple[Module, ...]:
        return self._find(lambda value: isinstance(value, Module))

    @classmethod
    def with_name_scope(cls, method: Callable[..., Any]) -> Callable[..., Any]:
        def in_scope(self: Module, *args: Any, **kwargs: Any) -> Any:
            with self.name_scope:
                return method(self, *args, **kwargs)

        in_scope.__name__ = method.__name__
        vars(in_scope)["__wrapped__"] = method
        return in_scope

    def _find(self, wanted: Callable[[Any], bool]) -> tuple[Any, ...]:
        """A module's own attributes by name, then those of each submodule in turn."""
        found = []
        seen = {id(self)}
        pending = [self]
        while pending:
            submodules = []
            for value in _leaves(pending.pop()):
                if id(value) in seen:
                    continue
                seen.add(id(value))
                if wanted(value):
                    found.append(value)
                if isinstance(value, Module):
                    submodules.append(value)
            pending.extend(reversed(submodules))
        return tuple(found)


def _leaves(module: Module) -> list[Any]:
    leaves = nest.flatten(dict(vars(module)))
    return nest.flatten([x._module_members() if isinstance(x, Trackable) else x for x in leaves])
