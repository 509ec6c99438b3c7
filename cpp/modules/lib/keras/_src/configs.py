"""Objects that are made from options, and their configs: the plain data that makes them again."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import _run
from _tensorflow import Dimension, DType, TensorShape
from tensorflow._src.graph_class import Block
from tensorflow._src.parameters import Parameters

from keras._src.state import is_keras2, tf

REQUIRED = object()
_FAMILIES = "initializer", "regularizer", "constraint", "activation"
_SEARCHED = (
    "layers models initializers regularizers constraints activations optimizers "
    "optimizers.schedules losses metrics ops"
)
# What a program's own layers and models would inherit from Keras's, and do not here.
_LACKING = "export", "dtype_policy", "distribute_strategy", "get_build_config", "stateless_call"

custom_objects: dict[str, Any] = {}


class Only:
    """The default of an option whose other values graphloop does not support."""

    def __init__(self, *values: Any) -> None:
        self.values = values


class Configured:
    """A class lists its `_options` with their defaults, in the order of its arguments. Each becomes
    an attribute, and one named like `kernel_initializer` is looked up in that family."""

    _options: dict[str, Any] = {}

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        made = object.__new__(cls)
        vars(made)["_arguments"] = args, kwargs
        return made

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        self._refuse_others(self._configure(args, kwargs))
        self._setup()

    def __getattr__(self, name: str) -> Any:
        member = getattr(type(self), name, None)
        if isinstance(member, property) and member.fget:
            return member.fget(self)  # It raised, and says why.
        error = AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        raise _run.unsupported(error) if is_builtin(type(self)) or name in _LACKING else error

    if TYPE_CHECKING:

        def __setattr__(self, name: str, value: Any) -> None: ...

    def _setup(self) -> None:
        """Checks the options, once they are set."""

    def _configure(self, args: Any, kwargs: dict[str, Any]) -> dict[str, Any]:
        """Sets the options, and gives the keyword arguments that are left."""
        kind = type(self).__name__
        given = dict(zip(self._options, args))
        if len(args) > len(given) or any(name in given for name in kwargs):
            raise TypeError(f"{kind}.__init__() got too many positional arguments")
        given.update(kwargs)
        for name, default in self._options.items():
            value = given.pop(name, default)
            if value is REQUIRED:
                error = TypeError(f"{kind}.__init__() missing a required argument: '{name}'")
                # It may be there under the name that Keras 1 had for it.
                raise _run.unsupported(error) if given else error
            if isinstance(default, Only):
                value = default.values[0] if value is default else value
                if value not in default.values:
                    raise NotImplementedError(
                        f"graphloop does not support {name}={value!r} in Keras's {kind}"
                    )
            elif name.endswith(_FAMILIES):
                value = resolve(name.rpartition("_")[2] + "s", value)
            self._set_option(name, value)
        return given

    def _set_option(self, name: str, value: Any) -> None:
        setattr(self, name, value)

    def _option(self, name: str) -> Any:
        return getattr(self, name)

    def _refuse_others(self, others: dict[str, Any]) -> None:
        for name in others:
            kind = type(self).__name__
            raise _run.unsupported(
                TypeError(f"{kind}.__init__() got an unexpected keyword argument '{name}'")
            )

    def get_config(self) -> dict[str, Any]:
        return {name: serialize(self._option(name)) for name in self._options}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Any:
        return cls(**{name: deserialize(value) for name, value in config.items()})

    def _given_arguments(self) -> dict[str, Any]:
        """What the constructor of a program's own class was called with."""
        args, kwargs = self._arguments
        names = Parameters(type(self).__init__).positional[1:]
        return serialize(dict(zip(names, args)) | kwargs)


def is_builtin(thing: Any) -> bool:
    return str(getattr(thing, "__module__", "")).startswith(("keras._src", "tensorflow._src"))


def _family(path: str) -> Any:
    found = tf.keras
    for part in path.split("."):
        found = getattr(found, part)
    return found


def named(name: str, families: str = _SEARCHED) -> Any:
    if name in custom_objects:
        return custom_objects[name]
    for family in families.split():
        if name.isidentifier() and hasattr(_family(family), name):
            return getattr(_family(family), name)
    return None


def resolve(family: str, identifier: Any) -> Any:
    """What `keras.FAMILY.get` gives for a name, a config, a class, or the thing itself."""
    if identifier is None and family == "activations":
        identifier = "linear"
    found = deserialize(identifier) if isinstance(identifier, dict) else identifier
    if isinstance(found, str):
        found = named(found, family)
        if found is None:
            raise _run.unsupported(
                ValueError(f"Could not interpret {family[:-1]} identifier: {identifier}")
            )
    return found() if isinstance(found, type) else found


def getter(family: str) -> Any:
    def get(identifier: Any) -> Any:
        return resolve(family, identifier)

    return get


def serialize(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: serialize(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        items = [serialize(item) for item in value]
        return tuple(items) if isinstance(value, tuple) else items
    if isinstance(value, slice):
        return _entry("__slice__", serialize([value.start, value.stop, value.step]))
    if value is Ellipsis:
        return _entry("__ellipsis__", {})
    if isinstance(value, (TensorShape, Dimension, DType)):
        return value.as_list() if isinstance(value, TensorShape) else _plain(value)
    if hasattr(value, "get_config") and not isinstance(value, type):
        return _described(type(value), type(value).__name__, value.get_config())
    if hasattr(value, "dtype") and hasattr(value, "__array__"):
        array = value.__array__()
        plain = {"value": array.tolist(), "dtype": str(array.dtype)}
        return _entry("__numpy__", plain) if array.ndim else plain["value"]
    name = getattr(value, "__name__", None)
    if not callable(value) or name in (None, "<lambda>"):
        return value  # A lambda stays as it is, and so lasts only for the run.
    if value.__module__ == "keras._src.activations":
        return name
    return value if is_builtin(value) else _described(value, "function", name)


def _plain(value: Any) -> Any:
    return value.name if isinstance(value, DType) else value.value


def _entry(kind: str, config: Any) -> dict[str, Any]:
    return {"class_name": kind, "config": config}


def _described(thing: Any, kind: str, config: Any) -> dict[str, Any]:
    if not is_builtin(thing):
        name = get_registered_name(thing)
        return {"module": None, **_entry(kind, config), "registered_name": name}
    family = thing.__module__.split(".")[2]
    module = "keras." + {"confusion": "metrics", "schedules": "optimizers.schedules"}.get(
        family, family
    )
    return {"module": module, **_entry(kind, config), "registered_name": None}


def deserialize(config: Any, custom_objects: Any = None, safe_mode: bool = True) -> Any:
    if custom_objects:
        with custom_object_scope(custom_objects):
            return deserialize(config)
    if isinstance(config, (list, tuple)):
        items = [deserialize(item) for item in config]
        return tuple(items) if isinstance(config, tuple) else items
    if not isinstance(config, dict):
        return config
    if "class_name" not in config or "config" not in config:
        return {key: deserialize(item) for key, item in config.items()}
    kind, inner = config["class_name"], config["config"]
    if kind == "__numpy__":
        import numpy as np

        return np.array(inner["value"], inner["dtype"])
    if kind in ("__slice__", "__ellipsis__", "DTypePolicy"):
        return slice(*inner) if kind == "__slice__" else inner.get("name", Ellipsis)
    found = _locate(config, inner if kind == "function" else kind)
    return found if kind == "function" else found.from_config(dict(inner))


def _locate(config: dict[str, Any], name: str) -> Any:
    module = str(config.get("module")).removeprefix("keras.")
    registered = config.get("registered_name")
    found = custom_objects.get(registered) if registered else None
    if found is None:
        likeliest = module if module in _SEARCHED.split() else ""
        families = "" if registered else f"{likeliest} {_SEARCHED}"
        found = named(name, families)
    if found is None:
        raise (ValueError if is_keras2() else TypeError)(
            f"Could not locate '{name}'. Pass it in `custom_objects`, or decorate it with "
            "`@keras.saving.register_keras_serializable()`."
        )
    return found


def get_custom_objects() -> dict[str, Any]:
    return custom_objects


def custom_object_scope(objects: Any) -> Block:
    def enter() -> tuple[None, Any]:
        before = dict(custom_objects)
        custom_objects.update(objects or {})

        def undo() -> None:
            custom_objects.clear()
            custom_objects.update(before)

        return None, undo

    return Block(enter)


def register_keras_serializable(package: str = "Custom", name: str | None = None) -> Any:
    def register(thing: Any) -> Any:
        custom_objects[f"{package}>{name or thing.__name__}"] = thing
        return thing

    return register


def get_registered_name(thing: Any) -> str:
    return next((name for name, each in custom_objects.items() if each is thing), thing.__name__)
