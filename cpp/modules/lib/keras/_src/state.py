"""What all of Keras shares in a run: its version, its settings, and the names given out so far."""

from __future__ import annotations

import os
from typing import Any

import _run
import _tensorflow
from _tensorflow import is_tf2 as is_tf2
from tensorflow._src.namespaces import namespace

tf: Any = namespace("v2")
v1: Any = namespace("v1")


class _Settings:
    keras2 = os.environ.get("TF_USE_LEGACY_KERAS") in ("1", "true", "True")
    accepts_both = False  # A sketch takes Keras 2's spellings in Keras 3 too.
    floatx = "float32"
    epsilon = 1e-7
    seeds: Any = None  # Where Keras 2 draws its seeds after `set_random_seed`.
    session: Any = None
    has_stand_in_data = False


class Scope:
    """What `clear_session` forgets. Each 1.x graph has one, and eager execution has one."""

    def __init__(self) -> None:
        self.counts: dict[str, int] = {}
        self.unchecked: list[Any] = []  # Variables that the session may have to initialise.
        self.learning_phase: Any = None
        self.seed_generator: Any = None


class _Call:
    """The layer calls that are under way."""

    depth = 0
    training: Any = None
    path: tuple[Any, ...] = ()
    inferring = False  # They run only to find shapes.
    any_losses = False
    effects: list[Any] = []  # In a 1.x graph, each loss and update: its kind, itself and its layer.


settings = _Settings()
call = _Call()
_eager_scopes = [Scope()]
_snake_cases: dict[str, str] = {}


def in_graph() -> bool:
    """Whether Keras builds in a 1.x graph, and runs it in a session."""
    return _tensorflow.outermost_graph() is not None


def is_keras2() -> bool:
    return settings.keras2 or not is_tf2() or in_graph()


def choose_keras2() -> None:
    if not is_keras2() and scope().counts:
        raise NotImplementedError("graphloop does not support Keras 3 and tf_keras in one program")
    settings.keras2 = True


def accepts_keras2() -> bool:
    return is_keras2() or settings.accepts_both


def only_in_keras2(error: Exception) -> None:
    """Raises in Keras 3. The program is then taken for an older one, and so can be sketched."""
    if not accepts_keras2():
        error.args = (f"{error.args[0]} (Keras 2 accepts this: import tf_keras.)",)
        raise _run.unsupported(error)


def scope() -> Scope:
    graph = _tensorflow.outermost_graph()
    if graph is None:
        return _eager_scopes[0]
    if not hasattr(graph, "_keras_scope"):
        graph._keras_scope = Scope()
    return graph._keras_scope


def clear_session(free_memory: bool = True) -> None:
    _eager_scopes[0] = Scope()
    if settings.session is not None:
        settings.session.close()
        settings.session = None
    _tensorflow.reset_default_graph()
    if in_graph():
        learning_phase()


def learning_phase() -> Any:
    """Whether to train, for a layer that is not told. In a graph it can be fed."""
    current = scope()
    if current.learning_phase is None and in_graph():
        with tf.init_scope(), tf.name_scope(""):
            current.learning_phase = v1.placeholder_with_default(False, (), "keras_learning_phase")
    return 0 if current.learning_phase is None else current.learning_phase


def get_uid(prefix: str = "") -> int:
    counts = scope().counts
    counts[prefix] = counts.get(prefix, 0) + 1
    return counts[prefix]


def snake_case(name: str) -> str:
    def starts_word(i: int) -> bool:
        return (
            i > 0 and name[i].isupper() and (name[i - 1].islower() or name[i + 1 :][:1].islower())
        )

    if name not in _snake_cases:
        _snake_cases[name] = "".join("_" * starts_word(i) + c.lower() for i, c in enumerate(name))
    return _snake_cases[name]


def auto_name(kind: str) -> str:
    stem = snake_case(kind)
    earlier = get_uid(stem) - 1
    return f"{stem}_{earlier}" if earlier else stem


def dims(shape: Any) -> tuple[Any, ...]:
    """A shape of any kind as a tuple of numbers and None."""
    if isinstance(shape, _tensorflow.TensorShape):
        return tuple(shape.as_list())
    return tuple(_tensorflow.TensorShape(list(shape)).as_list())


def dtype_name(dtype: Any) -> str:
    if dtype is None or dtype is float:
        return settings.floatx
    if isinstance(dtype, dict):
        dtype = dtype["config"]["name"]
    return _tensorflow.as_dtype(dtype).base_dtype.name


def __getattr__(name: str) -> Any:
    if name != "version":
        raise AttributeError(name)
    return "2.19.0" if is_keras2() else "3.15.1"
