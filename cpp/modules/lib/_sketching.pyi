"""The native half of the sketch: see advice/sketch/sketch.h."""

from typing import Any

def install(handler: Any, opaque_class: type) -> None:
    """Starts sketching. The handler's methods are those of python/vm/host.h."""

def note_run(graph: Any) -> None:
    """Tells the run's observers that a session ran this graph."""

def activity() -> int:
    """The runs and traces so far."""

def effort() -> tuple[int, int, int]:
    """What the handler has been given so far, the `activity`, and the current graph's nodes."""

def unknown(kind: str) -> Any:
    """A tensor of the current graph that stands for unknown "ops", a "model" or a file's "data"."""

def take_roles() -> tuple[bool, bool]:
    """Whether, since this was last asked, a call set up a session, a graph or a model, and whether
    one made a tf.function, a gradient, an initializer or an update."""

def defined() -> list[Any]:
    """The main file's functions so far, one for each `def`."""

def required(function: Any) -> tuple[list[str], list[str]]:
    """Its parameters that have no default: the positional ones, and the keyword-only ones."""

def is_test(function: Any) -> bool: ...
def has_one_return(function: Any) -> bool: ...
def is_traced(function: Any) -> bool:
    """Whether it is decorated with `tf.function`."""

def may_bind(body: Any, name: str) -> bool:
    """Whether running a module's body may give it this global."""

def is_set_later(attribute: str) -> bool:
    """Whether the running file asks if an object has this attribute."""

def is_decorating() -> bool:
    """Whether the call that is being made applies a decorator."""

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
