"""The base of `tf.layers` and 1.x's RNN cells: a layer whose weights belong to a variable scope."""

from __future__ import annotations

from typing import Any

from tensorflow._src.graph_class import setting
from tensorflow._src.variable_scope import VariableScope

from keras._src import calls, configs, state
from keras._src.layer import Layer
from keras._src.state import v1


class ScopedLayer(Layer):
    _scope: Any = None
    _weight_names: dict[str, str] = {}

    def __init__(
        self, /, *args: Any, _reuse: Any = None, _scope: Any = None, **kwargs: Any
    ) -> None:
        name = kwargs.get("name")
        if isinstance(name, VariableScope):
            _scope, kwargs["name"] = name, None
        self._reuse, self._wanted_scope = _reuse, _scope
        self._stem = kwargs.get("name") or state.snake_case(type(self).__name__)
        super().__init__(*args, **kwargs)

    @property
    def scope_name(self) -> str:
        return self._scope.name

    def _variable_scope(self, given: Any = None) -> Any:
        """The first use picks it. A layer that reuses variables cannot take a new name."""
        if self._scope is None:
            given = given or self._wanted_scope or (self._stem if self._reuse else None)
            with v1.variable_scope(given, self._stem) as chosen:
                self._scope = chosen
        reuse = self.built or self._reuse
        return v1.variable_scope(self._scope, reuse=reuse, auxiliary_name_scope=False)

    def _name_scope(self) -> str:
        return self._scope.original_name_scope

    def __call__(self, /, *args: Any, scope: Any = None, **kwargs: Any) -> Any:
        with (
            self._variable_scope(scope),
            setting(state.call, effects=[], depth=state.call.depth + 1),
        ):
            updates, losses = len(self._updates), len(self._losses)
            result = calls.call(self, args, kwargs)
        for key, added in (
            ("update_ops", self._updates[updates:]),
            (_PENALTIES, self._losses[losses:]),
        ):
            for each in added if state.in_graph() else ():
                v1.add_to_collection(key, each)
        return result

    apply = __call__

    def _add_weight(  # type: ignore[override]
        self, name: str, shape: Any = None, initializer: Any = None, **options: Any
    ) -> Any:
        options["trainable"] = options.get("trainable") is not False and self._trainable
        options["dtype"] = options.get("dtype") or self._dtype
        fill = configs.resolve("initializers", initializer)
        with self._variable_scope():
            own = self._weight_names.get(name, name)
            weight = v1.get_variable(own, shape, initializer=fill, **options)
        self._track(weight)
        return weight


_PENALTIES = v1.GraphKeys.REGULARIZATION_LOSSES
