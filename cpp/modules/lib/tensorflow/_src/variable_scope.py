"""`tf.variable_scope` and `tf.get_variable`: variables that are found again by name."""

from __future__ import annotations

from typing import Any

from _tensorflow import TensorShape, as_dtype, default_graph, executing_eagerly

from tensorflow._src import graphs, variables
from tensorflow._src.arguments import refuse


class _AutoReuse:
    def __repr__(self) -> str:
        return "_ReuseMode.AUTO_REUSE"


AUTO_REUSE = _AutoReuse()
_OPENED = "/"
_INHERITED = ("initializer", "regularizer", "dtype", "use_resource", "constraint", "custom_getter")


class VariableScope:
    initializer: Any = None
    regularizer: Any = None
    dtype: Any = as_dtype("float32")
    use_resource: Any = None
    constraint: Any = None
    custom_getter: Any = None

    def __init__(self, reuse: Any, name: str = "", original_name_scope: str = "") -> None:
        self.reuse = reuse
        self.name = name
        self.original_name_scope = original_name_scope

    def reuse_variables(self) -> None:
        self.reuse = True

    def set_initializer(self, initializer: Any) -> None:
        self.initializer = initializer

    def set_regularizer(self, regularizer: Any) -> None:
        self.regularizer = regularizer

    def set_custom_getter(self, custom_getter: Any) -> None:
        self.custom_getter = custom_getter

    def set_dtype(self, dtype: Any) -> None:
        self.dtype = as_dtype(dtype)

    def set_use_resource(self, use_resource: bool) -> None:
        self.use_resource = use_resource

    def set_caching_device(self, caching_device: Any) -> None:
        del caching_device  # There is one device.

    def get_collection(self, name: str) -> list[Any]:
        return graphs.get_collection(name, self.name + "/")

    def global_variables(self) -> list[Any]:
        return self.get_collection(graphs.GraphKeys.GLOBAL_VARIABLES)

    def trainable_variables(self) -> list[Any]:
        return self.get_collection(graphs.GraphKeys.TRAINABLE_VARIABLES)

    def local_variables(self) -> list[Any]:
        return self.get_collection(graphs.GraphKeys.LOCAL_VARIABLES)

    def _qualified(self, name: str) -> str:
        return f"{self.name}/{name}" if self.name else name


class _Store:
    """A graph's named variables, its current scope, and the scopes that have been opened.

    Those form a tree of dicts by the parts of their names, so that no step visits them all. A dict
    also has `_OPENED` once its own scope was, and under `(stem,)` the last suffix found free."""

    def __init__(self) -> None:
        self.variables: dict[str, Any] = {}
        self.current = VariableScope(False)
        self._tree: dict[Any, Any] = {}
        # For each VariableScope object that is entered again: the changes that leaving it undoes.
        self.journals: list[list[Any]] = []

    def unused_scope_name(self, stem: str) -> str:
        siblings, last = self._place(self.current._qualified(stem))
        count = siblings.get((last,), 0)
        while _OPENED in siblings.get(f"{last}_{count}" if count else last, ()):
            count += 1
        self._set(siblings, (last,), count)
        return f"{stem}_{count}" if count else stem

    def mark_opened(self, name: str, forget_within: bool = False) -> None:
        siblings, last = self._place(name)
        if forget_within or last not in siblings:
            self._set(siblings, last, {})
        self._set(siblings[last], _OPENED, True)

    def undo(self) -> None:
        for node, key, old in reversed(self.journals.pop()):
            if old is None:
                del node[key]
            else:
                node[key] = old

    def _place(self, name: str) -> tuple[dict[Any, Any], str]:
        *path, last = name.split("/")
        node = self._tree
        for part in path:
            node = node.setdefault(part, {})
        return node, last

    def _set(self, node: dict[Any, Any], key: Any, value: Any) -> None:
        if self.journals:
            self.journals[-1].append((node, key, node.get(key)))
        node[key] = value


def _store() -> _Store:
    graph = default_graph()
    if not hasattr(graph, "_variable_store"):
        graph._variable_store = _Store()
    return graph._variable_store


def get_variable_scope() -> VariableScope:
    return _store().current


class variable_scope:
    def __init__(
        self,
        name_or_scope: Any,
        default_name: str | None = None,
        values: Any = None,
        initializer: Any = None,
        regularizer: Any = None,
        caching_device: Any = None,
        partitioner: Any = None,
        custom_getter: Any = None,
        reuse: Any = None,
        dtype: Any = None,
        use_resource: Any = None,
        constraint: Any = None,
        auxiliary_name_scope: bool = True,
    ) -> None:
        del caching_device  # There is one device.
        refuse("tf.variable_scope", partitioner=partitioner)
        if name_or_scope is None and default_name is None:
            raise TypeError("If default_name is None then name_or_scope is required")
        if name_or_scope is None and reuse:
            raise ValueError("reuse=True cannot be used without a name_or_scope")
        if not isinstance(name_or_scope, (str, VariableScope, type(None))):
            raise TypeError("VariableScope: name_or_scope must be a string or VariableScope.")
        self._target = name_or_scope
        self._default_name = default_name
        self._values = values
        self._reuse = reuse
        self._opens_name_scope = auxiliary_name_scope
        given = (initializer, regularizer, dtype, use_resource, constraint, custom_getter)
        self._settings = dict(zip(_INHERITED, given, strict=True))

    def __enter__(self) -> VariableScope:
        self._name_scope = graphs.name_scope(self._name_scope_name(), None, self._values)
        path = self._name_scope.__enter__()
        store = self._store = _store()
        self._outer = store.current
        if isinstance(self._target, VariableScope):
            parent, name, path = self._target, self._target.name, self._target.original_name_scope
        else:
            own = self._target
            if own is None:
                own = store.unused_scope_name(str(self._default_name))
            parent, name = store.current, store.current._qualified(own)
        inner = store.current = VariableScope(self._reuse or parent.reuse, name, path)
        for key, value in self._settings.items():
            setattr(inner, key, getattr(parent, key) if value is None else value)
        store.mark_opened(name)
        if parent is self._target:
            store.journals.append([])
        return inner

    def __exit__(self, *error: object) -> None:
        store = self._store
        if isinstance(self._target, VariableScope):
            store.undo()
        else:
            store.mark_opened(store.current.name, forget_within=True)
        store.current = self._outer
        self._name_scope.__exit__()

    def _name_scope_name(self) -> str:
        name = self._default_name if self._target is None else self._target
        if isinstance(name, VariableScope):
            name = name.name.rpartition("/")[2]
        if name and self._opens_name_scope:
            return name
        current = graphs.get_current_name_scope()
        return current and current + "/"


def get_variable(
    name: str,
    shape: Any = None,
    dtype: Any = None,
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool | None = None,
    collections: Any = None,
    caching_device: Any = None,
    partitioner: Any = None,
    validate_shape: bool = True,
    use_resource: bool | None = None,
    custom_getter: Any = None,
    constraint: Any = None,
    synchronization: Any = None,
    aggregation: Any = None,
) -> Any:
    del caching_device, synchronization, aggregation  # There is one device.
    refuse("tf.get_variable", partitioner=partitioner)
    current = get_variable_scope()
    given = (initializer, regularizer, dtype, use_resource, constraint, custom_getter)
    request = {
        key: getattr(current, key) if value is None else value
        for key, value in zip(_INHERITED, given, strict=True)
    }
    getter = request.pop("custom_getter")
    request.update(shape=shape, trainable=trainable, collections=collections)
    request.update(
        name=current._qualified(name), reuse=current.reuse, validate_shape=validate_shape
    )
    with graphs.name_scope(None):
        return getter(_find_or_make, **request) if getter else _find_or_make(**request)


def get_local_variable(name: str, *args: Any, collections: Any = (), **kwargs: Any) -> Any:
    keys = [*(collections or ()), graphs.GraphKeys.LOCAL_VARIABLES]
    return get_variable(name, *args, **{**kwargs, "collections": keys, "trainable": False})


def _find_or_make(
    name: str,
    shape: Any,
    dtype: Any,
    initializer: Any,
    regularizer: Any,
    reuse: Any,
    **options: Any,
) -> Any:
    dtype = as_dtype(dtype)
    if initializer is not None and not callable(initializer) and shape is not None:
        raise ValueError("If initializer is a constant, do not specify shape.")
    known = _store().variables
    if name in known:
        return _reused(known[name], name, shape, dtype, reuse)
    if reuse and reuse is not AUTO_REUSE:
        raise ValueError(
            f"Variable {name} does not exist, or was not created with tf.get_variable(). "
            "Did you mean to set reuse=tf.AUTO_REUSE in VarScope?"
        )
    initial, dtype = _initial_value(name, TensorShape(shape), dtype, initializer)
    variable = variables.VariableV1(initial, name=name, dtype=dtype, shape=shape, **options)
    if not executing_eagerly():
        known[name] = variable
    if regularizer:
        from tensorflow._src import regularizers

        regularizers.attach(regularizer, variable, name)
    return variable


def _reused(variable: Any, name: str, shape: Any, dtype: Any, reuse: Any) -> Any:
    if not reuse:
        raise ValueError(
            f"Variable {name} already exists, disallowed. "
            "Did you mean to set reuse=True or reuse=tf.AUTO_REUSE in VarScope?"
        )
    if not variable.shape.is_compatible_with(shape):
        raise ValueError(
            f"Trying to share variable {name}, but specified shape {TensorShape(shape)} "
            f"and found shape {variable.shape}."
        )
    if dtype.base_dtype is not variable.dtype.base_dtype:
        raise ValueError(
            f"Trying to share variable {name}, but specified dtype {dtype.name} "
            f"and found dtype {variable.dtype.name}."
        )
    return variable


def _initial_value(name: str, shape: TensorShape, dtype: Any, initializer: Any) -> tuple[Any, Any]:
    """A value or a function that makes one, and the dtype that it must have, if any."""
    if initializer is not None and not callable(initializer):
        return initializer, None
    if initializer is None:
        from tensorflow._src import initializers

        initializer = initializers.GlorotUniform if dtype.is_floating else initializers.Zeros
    if isinstance(initializer, type):
        initializer = initializer()
    if shape.is_fully_defined():
        return lambda: initializer(shape.as_list(), dtype=dtype), dtype.base_dtype
    if hasattr(initializer, "get_config"):
        raise ValueError(
            f"Shape of a new variable ({name}) must be fully defined, but was {shape}."
        )
    return initializer, None


class Template:
    """`tf.make_template`: makes its variables in the first call, and reuses them in the rest."""

    def __init__(self, name_: str, func_: Any, **kwargs: Any) -> None:
        self.name = name_
        self.func = func_
        self.variable_scope: VariableScope | None = None
        self._bound = kwargs

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        known = self.variable_scope
        with variable_scope(known, self.name, reuse=known is not None) as inner:
            self.variable_scope = known or inner
            return self.func(*args, **self._bound, **kwargs)
