"""The base of `keras.optimizers`: the learning rate, the slots, clipping and weight decay."""

from __future__ import annotations

from typing import Any

import _run
from _tensorflow import SlicesCore, convert, executing_eagerly, op
from tensorflow._src import composite
from tensorflow._src.arguments import refuse
from tensorflow._src.graph_class import setting
from tensorflow._src.module import Trackable
from tensorflow._src.schedules import LearningRateSchedule

from keras._src import configs, state, variables
from keras._src.configs import REQUIRED, Configured, Only
from keras._src.state import dims, tf, v1

COMMON: dict[str, Any] = dict(weight_decay=None, clipnorm=None, clipvalue=None)
COMMON.update(global_clipnorm=None, use_ema=Only(False), ema_momentum=0.99)
COMMON.update(ema_overwrite_frequency=Only(None), loss_scale_factor=Only(None))
COMMON.update(gradient_accumulation_steps=Only(None), name=None)


class Optimizer(Configured, Trackable):
    """A built-in subclass names its `_slot_values`, and writes `_step` for one variable."""

    name: Any
    _learning_rate: Any
    _options = dict(learning_rate=REQUIRED, **COMMON)
    _is_legacy = False  # Keras 2's older optimizers, which are the ones of a 1.x graph.
    _tunable: tuple[str, ...] = ()  # The options that are variables in a 1.x graph.
    decay: Any = 0.0
    built = False

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        self._is_legacy = kwargs.pop("is_legacy_optimizer", self._is_legacy) or state.in_graph()
        for name in {"lr", "decay"} & set(kwargs):
            state.only_in_keras2(ValueError(f"Argument(s) not recognized: {name}."))
        if "lr" in kwargs:
            if self._is_legacy or state.settings.accepts_both:
                kwargs["learning_rate"] = kwargs["lr"]
            del kwargs["lr"]  # Keras 2's newer optimizers take no notice of it.
        if self._is_legacy or state.settings.accepts_both:
            self.decay = kwargs.pop("decay", 0.0)
        self.variables: list[Any] = []
        self._slots: dict[Any, list[Any]] = {}
        self._given: dict[str, Any] = {}
        self._undecayed: list[Any] = []
        super().__init__(*args, **kwargs)

    def _set_option(self, name: str, value: Any) -> None:
        is_default = name == "epsilon" and value is None
        value = state.settings.epsilon if is_default else value
        setattr(self, "_learning_rate" if name == "learning_rate" else name, value)

    def _setup(self) -> None:
        if [self.clipnorm, self.clipvalue, self.global_clipnorm].count(None) < 2:
            raise ValueError(
                "Only one of `clipnorm`, `clipvalue` and `global_clipnorm` can be set."
            )
        kind = type(self).__name__
        self.name = self.name or (kind if state.is_keras2() else state.auto_name(kind))
        if not (isinstance(self._learning_rate, float) or callable(self._learning_rate)):
            state.only_in_keras2(
                ValueError(
                    "Argument `learning_rate` should be float, or an instance of "
                    f"LearningRateSchedule, or a callable. Received: {self._learning_rate}"
                )
            )
        if not state.in_graph():
            self._create_counters()

    def _create_counters(self) -> None:
        """In a 1.x graph they are made when they are first needed."""
        if self.variables:
            return
        self._iterations = self.add_variable((), "zeros", "int64", "iteration")
        if not (callable(self._learning_rate) or tf.is_tensor(self._learning_rate)):
            self._learning_rate = self._filled("learning_rate", (), None, self._learning_rate)
        for name in ("decay", *self._tunable) if state.in_graph() else ():
            self._given[name] = getattr(self, name)
            setattr(self, name, self._filled(name, (), None, self._given[name]))

    def _first(self, name: str) -> Any:
        """An option as it was given, though a variable may hold it now."""
        return self._given.get(name, getattr(self, name))

    @property
    def iterations(self) -> Any:
        self._create_counters()
        return self._iterations

    @property
    def learning_rate(self) -> Any:
        self._create_counters()
        rate = self._learning_rate
        if isinstance(rate, LearningRateSchedule):
            return rate if self._is_legacy else rate(self.iterations)
        return rate() if callable(rate) else rate

    @learning_rate.setter
    def learning_rate(self, value: Any) -> None:
        if callable(value):
            self._learning_rate = value
        elif callable(self._learning_rate):
            raise TypeError(
                "This optimizer was created with a schedule, so its rate cannot be set."
            )
        else:
            variables.set_value(self.learning_rate, value)

    @property
    def lr(self) -> Any:
        kind = type(self).__name__
        state.only_in_keras2(AttributeError(f"'{kind}' object has no attribute 'lr'"))
        return self.learning_rate

    @lr.setter
    def lr(self, value: Any) -> None:
        if state.is_keras2():
            self.learning_rate = value

    # ---- State ----

    def add_variable(
        self, shape: Any, initializer: Any = "zeros", dtype: Any = None, name: Any = None
    ) -> Any:
        fill, dtype = configs.resolve("initializers", initializer), state.dtype_name(dtype)
        with setting(state.call, path=()):
            made = variables.create(
                lambda: fill(dims(shape), dtype), name or "var", False, self.name
            )
        self.variables.append(made)
        return made

    def _filled(self, name: str, shape: Any, dtype: Any, value: float) -> Any:
        def fill(shape: Any, dtype: Any) -> Any:
            number = convert(float(value), dtype)
            return tf.fill(shape, number) if shape else number

        return self.add_variable(shape, fill if value else "zeros", dtype, name)

    def add_variable_from_reference(
        self, reference_variable: Any, name: Any = None, initializer: Any = "zeros"
    ) -> Any:
        like = reference_variable
        return self.add_variable(
            like.shape, initializer, like.dtype, _slot_name(like, name or "var")
        )

    def _slot_values(self) -> dict[str, float]:
        """The name and first value of each variable that `_step` gets for its state."""
        return {}

    def build(self, var_list: Any) -> None:
        if self.built and not self._is_legacy:
            return
        self._create_counters()
        self._trainable_variables = list(var_list)
        for variable in var_list:
            if _key(variable) not in self._slots:
                self._slots[_key(variable)] = [
                    self._filled(_slot_name(variable, slot), variable.shape, variable.dtype, value)
                    for slot, value in self._slot_values().items()
                ]
        self.built = True

    def _get_variable_index(self, variable: Any) -> int:
        return list(self._slots).index(_key(variable))

    def _saved_children(self) -> dict[str, Any]:
        return {str(index): variable for index, variable in enumerate(self.variables)}

    def get_weights(self) -> list[Any]:
        return variables.batch_get_value(self.variables)

    def set_weights(self, weights: Any) -> None:
        variables.set_weights(self.name, self.variables, weights)

    def exclude_from_weight_decay(self, var_list: Any = None, var_names: Any = None) -> None:
        refuse("exclude_from_weight_decay", var_names=var_names)
        self._undecayed += map(_key, var_list or ())

    def get_config(self) -> dict[str, Any]:
        rate = self._learning_rate
        rate = float(variables.get_value(rate)) if tf.is_tensor(rate) else configs.serialize(rate)
        others = {name: self._first(name) for name in self._options if name != "learning_rate"}
        older = (
            {"decay": self._first("decay"), "is_legacy_optimizer": True} if self._is_legacy else {}
        )
        return {"name": self.name, "learning_rate": rate, **others, **older}

    # ---- Updates ----

    def apply_gradients(self, grads_and_vars: Any) -> Any:
        pairs = list(grads_and_vars)
        counted = self.apply([grad for grad, _ in pairs], [variable for _, variable in pairs])
        return counted.op if state.in_graph() else self.iterations

    def apply(self, grads: Any, trainable_variables: Any = None) -> Any:
        if trainable_variables is None:
            trainable_variables = self._trainable_variables
        if not self.built or self._is_legacy:
            self.build(trainable_variables)
        pairs = [pair for pair in zip(grads, trainable_variables) if pair[0] is not None]
        if not pairs:
            raise ValueError("No gradients provided for any variable.")
        with tf.name_scope(self.name):
            clipped = self._clip(_summed_over_replicas([grad for grad, _ in pairs]))
            self._rates: dict[Any, Any] = {}
            self._before_steps()
            done = [self._update(variable, grad) for grad, (_, variable) in zip(clipped, pairs)]
        if not state.in_graph():
            return self.iterations.assign(self.iterations + tf.cast(convert(1), "int64"))
        with tf.control_dependencies(done):
            return self.iterations.assign_add(1)

    def _before_steps(self) -> None:
        """Updates what all the variables share."""

    def _current_rate(self, dtype: Any) -> Any:
        rate = self.learning_rate
        rate = tf.cast(convert(rate(self.iterations) if callable(rate) else rate), dtype)
        if not self._first("decay"):
            return rate
        return rate / (1.0 + tf.cast(self.decay, dtype) * tf.cast(self.iterations, dtype))

    def _update(self, weight: Any, grad: Any) -> Any:
        if _key(weight) not in self._slots:
            raise ValueError(
                f"Unknown variable: {weight}. This optimizer can only be called for the "
                "variables it was originally built with. When working with a new set of variables, "
                "you should recreate a new optimizer instance."
            )
        variable = _plain(weight)
        dtype = variable.dtype.base_dtype
        if dtype not in self._rates or not self._is_legacy:
            self._rates[dtype] = self._current_rate(dtype)
        rate = self._rates[dtype]
        if self.weight_decay is not None and _key(weight) not in self._undecayed:
            variable.assign(variable - variable * self.weight_decay * rate)
        result = self.update_step(tf.cast(grad, variable.dtype.base_dtype), variable, rate)
        if weight.constraint is not None:
            result = variable.assign(weight.constraint(variable if result is None else result))
        return result

    def update_step(self, gradient: Any, variable: Any, learning_rate: Any) -> Any:
        slots = map(_plain, self._slots[_key(variable)])
        return self._step(variable, gradient, learning_rate, *slots)

    def _step(self, variable: Any, grad: Any, rate: Any, *slots: Any) -> Any:
        raise _run.unsupported(NotImplementedError("An optimizer must have an `update_step`."))

    def assign(self, variable: Any, value: Any) -> None:
        variable.assign(convert(value))

    def assign_add(self, variable: Any, value: Any) -> None:
        variable.assign_add(convert(value))

    def assign_sub(self, variable: Any, value: Any) -> None:
        variable.assign_sub(convert(value))

    def _clip(self, grads: list[Any]) -> list[Any]:
        if limit := self.clipvalue:
            return [tf.clip_by_value(grad, -limit, limit) for grad in grads]
        if limit := self.clipnorm:
            return [tf.clip_by_norm(grad, limit) for grad in grads]
        if limit := self.global_clipnorm:
            norm = tf.sqrt(tf.add_n([tf.reduce_sum(squared(grad)) for grad in grads]))
            # An infinite norm makes every result NaN. The product makes slices dense.
            scale = limit * tf.minimum(1.0 / norm, 1.0 / limit) + (norm - norm)
            return [grad * scale for grad in grads]
        return grads

    # ---- What only Keras 2 has ----

    def minimize(self, loss: Any, var_list: Any, tape: Any = None) -> Any:
        kind = type(self).__name__
        state.only_in_keras2(AttributeError(f"'{kind}' object has no attribute 'minimize'"))
        if tape is None:
            with tf.GradientTape() as tape:
                loss = loss()
        var_list = var_list() if callable(var_list) else var_list
        return self.apply_gradients(zip(tape.gradient(loss, var_list), var_list))

    def get_gradients(self, loss: Any, params: Any) -> list[Any]:
        grads = v1.gradients(loss, list(params))
        if any(grad is None for grad in grads):
            raise ValueError("A variable has `None` for gradient.")
        return grads

    def get_updates(self, loss: Any, params: Any) -> list[Any]:
        return [self.apply_gradients(zip(self.get_gradients(loss, params), params))]


def _plain(variable: Any) -> Any:
    return variable.value if isinstance(variable, variables.Variable) else variable


def _key(variable: Any) -> Any:
    return composite.identity_of(variable).ref()


def _slot_name(variable: Any, slot: str) -> str:
    return getattr(variable, "path", variable.name).replace("/", "_").replace(":", "_") + "_" + slot


def _summed_over_replicas(grads: list[Any]) -> list[Any]:
    """There is one replica, for which Keras's sum leaves only these nodes."""
    if executing_eagerly():
        return [grad if isinstance(grad, SlicesCore) else convert(grad) for grad in grads]
    copies = [op("Identity", None, part) for grad in grads for part in composite.components(grad)]
    return composite.rebuild(grads, op("IdentityN", None, copies))


def squared(grad: Any) -> Any:
    """Keras 3 squares slices as they stand, so a repeated row gives a sum of squares."""
    if isinstance(grad, SlicesCore) and not state.in_graph():
        return convert(grad._with_values(tf.square(grad.values)))
    return tf.square(grad)


class _TensorFlowOptimizer:
    """One of `tf.train`'s, as Keras 2 compiles with it."""

    def __init__(self, optimizer: Any) -> None:
        self.optimizer = optimizer
        self.apply_gradients = optimizer.apply_gradients

    def get_updates(self, loss: Any, params: Any) -> list[Any]:
        return [self.optimizer.minimize(loss, var_list=params)]


def get(identifier: Any) -> Any:
    if isinstance(identifier, str):
        known = {"sgd": "SGD", "rmsprop": "RMSprop", "adamw": "AdamW"}
        identifier = known.get(identifier.lower(), identifier.title())
    found = configs.resolve("optimizers", identifier)
    if found is None or isinstance(found, Optimizer):
        return found
    error = ValueError(f"Could not interpret optimizer identifier: {identifier}")
    if not hasattr(found, "compute_gradients"):
        raise error
    state.only_in_keras2(error)
    return _TensorFlowOptimizer(found)
