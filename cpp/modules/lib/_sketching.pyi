"""The native half of the sketch: see advice/sketch/sketch.h."""

from typing import Any

def install(handler: Any, opaque_class: type) -> None:
    """Starts sketching. The handler's methods are those of python/vm/host.h."""

def note_run(graph: Any) -> None:
    """Tells the run's observers that a session ran this graph."""

def activity() -> int:
    """The runs and traces so far."""

def next_uncalled() -> Any:
    """A function of the main file that was never entered nor given out before, or None."""

def is_users(value: Any) -> bool:
    """Whether this is a function that the program defines."""

def is_method(value: Any) -> bool:
    """Whether this is a function of the program's that takes its object as its first argument."""

def is_missing_module(name: str) -> bool:
    """Whether the program imported a module of this name that is not here."""

def assume(text: str) -> None:
    """Adds a sentence to the report's assumptions, once."""
