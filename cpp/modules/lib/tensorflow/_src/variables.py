"""`tf.Variable`: what both kinds share, how one is made, and the collections of them."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

import _tensorflow
from _tensorflow import SlicesCore, TensorShape, VariableCore, convert, default_graph

from tensorflow._src import core, graphs
from tensorflow._src.arguments import refuse
from tensorflow._src.graph_class import Block, setting
from tensorflow._src.graphs import GraphKeys


class _Defaults:
    use_resource: bool | None = None  # Until the program chooses, it goes with 2.x's behaviour.


defaults = _Defaults()


def _scatter_method(function: str) -> Callable[..., Any]:
    def method(self: Any, sparse_delta: Any, use_locking: bool = False, name: Any = None) -> Any:
        from tensorflow._src import state_ops

        if not isinstance(sparse_delta, SlicesCore):
            raise TypeError(f"`sparse_delta` must be a `tf.IndexedSlices`, not {sparse_delta}")
        rows = sparse_delta.indices, sparse_delta.values
        return getattr(state_ops, function)(self, *rows, use_locking, name)

    return method


class Variable(VariableCore):
    """Calling this class, or VariableV1, gives a RefVariable or a ResourceVariable."""

    name: str
    trainable: bool
    constraint: Any = None
    initial_value: Any = None
    initializer: Any = None
    is_initialized: Callable[..., Any]
    read_value: Callable[[], Any]
    scatter_update = _scatter_method("scatter_update")
    scatter_add = _scatter_method("scatter_add")
    scatter_sub = _scatter_method("scatter_sub")
    scatter_mul = _scatter_method("scatter_mul")
    scatter_div = _scatter_method("scatter_div")
    scatter_min = _scatter_method("scatter_min")
    scatter_max = _scatter_method("scatter_max")

    def __new__(
        cls,
        initial_value: Any = None,
        trainable: bool | None = None,
        validate_shape: bool = True,
        caching_device: Any = None,
        name: str | None = None,
        variable_def: Any = None,
        dtype: Any = None,
        constraint: Any = None,
        synchronization: Any = None,
        aggregation: Any = None,
        shape: Any = None,
    ) -> Any:
        del caching_device, synchronization, aggregation  # There is one device.
        refuse("tf.Variable", variable_def=variable_def)
        if "_complex" in sys.modules or hasattr(type(initial_value), "_dispatch"):
            from tensorflow._src import complex_tensors

            if complex_tensors.is_complex(initial_value):
                return complex_tensors.ComplexVariable(initial_value, dtype, name)
        return create(
            initial_value, trainable, None, validate_shape, name, dtype, constraint, shape
        )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """`__new__` has done everything."""

    @property
    def op(self) -> Any:
        return self._handle.op

    @property
    def graph(self) -> Any:
        return self._handle.graph

    @property
    def device(self) -> str:
        return self._handle.device

    def get_shape(self) -> TensorShape:
        return self.shape

    def ref(self) -> core.Reference:
        return core.Reference(self)

    experimental_ref = ref

    def value(self) -> Any:
        return convert(self)

    def eval(self, session: Any = None) -> Any:
        return self.graph.as_graph_element(self).eval(session=session)

    def load(self, value: Any, session: Any = None) -> None:
        self.initializer.run({self.initializer.inputs[1]: value}, session)

    def initialized_value(self) -> Any:
        from tensorflow._src.conds import cond

        with graphs.init_scope():
            return cond(self.is_initialized(), self.read_value, lambda: self.initial_value)

    def __getitem__(self, key: Any) -> Any:
        from tensorflow._src import slicing

        return slicing.getitem(self.value(), key, self)

    def __iter__(self) -> Any:
        return iter(self.read_value())

    def __repr__(self) -> str:
        if not _tensorflow.executing_eagerly():
            _tensorflow.note_description()
        return f"<tf.Variable '{self.name}' shape={self.shape} dtype={self.dtype.name}>"


class VariableV1(Variable):
    def __new__(
        cls,
        initial_value: Any = None,
        trainable: bool | None = None,
        collections: Any = None,
        validate_shape: bool = True,
        caching_device: Any = None,
        name: str | None = None,
        variable_def: Any = None,
        dtype: Any = None,
        expected_shape: Any = None,
        constraint: Any = None,
        use_resource: bool | None = None,
        synchronization: Any = None,
        aggregation: Any = None,
        shape: Any = None,
    ) -> Any:
        del caching_device, expected_shape, synchronization, aggregation
        refuse("tf.Variable", variable_def=variable_def)
        if use_resource is None:
            use_resource = defaults.use_resource
        if use_resource is None:
            use_resource = _tensorflow.is_tf2()
        described = (validate_shape, name, dtype, constraint, shape)
        return create(initial_value, trainable, collections, *described, use_resource)


def create(
    initial_value: Any,
    trainable: bool | None,
    collections: Any,
    validate_shape: bool,
    name: str | None,
    dtype: Any,
    constraint: Any,
    shape: Any,
    use_resource: bool = True,
) -> Any:
    return _ask_creator(
        len(core.variable_creators),
        initial_value=initial_value,
        trainable=trainable,
        collections=collections,
        validate_shape=validate_shape,
        name=name,
        dtype=dtype,
        constraint=constraint,
        shape=shape,
        use_resource=use_resource,
    )


def _ask_creator(level: int, **arguments: Any) -> Any:
    if level == 0:
        return build(**arguments)
    creator = core.variable_creators[level - 1]
    return creator(lambda **passed: _ask_creator(level - 1, **passed), **arguments)


def build(
    initial_value: Any,
    trainable: bool | None,
    collections: Any,
    constraint: Any,
    use_resource: bool,
    **described: Any,
) -> Any:
    if initial_value is None:
        raise ValueError("initial_value must be specified.")
    kind: Any
    if use_resource or graphs.executing_eagerly_outside_functions():
        from tensorflow._src.resource_variables import ResourceVariable as kind
    else:
        from tensorflow._src.ref_variables import RefVariable as kind
    variable = VariableCore.__new__(kind)
    variable.trainable = trainable is None or bool(trainable)
    variable.constraint = constraint
    keys = [GraphKeys.GLOBAL_VARIABLES] if collections is None else list(collections)
    if variable.trainable:
        keys.append(GraphKeys.TRAINABLE_VARIABLES)
    with graphs.init_scope():
        variable._create(initial_value, **described)
        if not _tensorflow.executing_eagerly():
            variable.graph.add_to_collections(keys, variable)
    return variable


def variable_creator_scope(variable_creator: Callable[..., Any]) -> Block:
    def enter() -> tuple[None, Callable[[], Any]]:
        core.variable_creators.append(variable_creator)
        return None, core.variable_creators.pop

    return Block(enter)


def beside(name: Any) -> Block:
    """A block whose nodes are colocated with the variable that is about to take this name."""
    return setting(default_graph(), _colocation=["loc:@" + str(name).removesuffix("/")])


def safe_initial_value(name: Any, value: Any) -> Any:
    """`value`, made to wait for the initialisation of any variable that it reads."""
    if value.op._in_control_flow:
        raise ValueError(
            f"Initializer for variable {name} is from inside a control-flow construct, such as a "
            "loop or conditional. Use a lambda as the initializer."
        )
    if not value.op._reads_variable():
        return value
    from tensorflow._src import variable_guards

    return variable_guards.guard(str(name), value)


def enable_resource_variables() -> None:
    defaults.use_resource = True


def disable_resource_variables() -> None:
    defaults.use_resource = False


def global_variables(scope: str | None = None) -> list[Any]:
    return graphs.get_collection(GraphKeys.GLOBAL_VARIABLES, scope)


def local_variables(scope: str | None = None) -> list[Any]:
    return graphs.get_collection(GraphKeys.LOCAL_VARIABLES, scope)


def trainable_variables(scope: str | None = None) -> list[Any]:
    return graphs.get_collection(GraphKeys.TRAINABLE_VARIABLES, scope)


def model_variables(scope: str | None = None) -> list[Any]:
    return graphs.get_collection(GraphKeys.MODEL_VARIABLES, scope)


def moving_average_variables(scope: str | None = None) -> list[Any]:
    return graphs.get_collection(GraphKeys.MOVING_AVERAGE_VARIABLES, scope)


def variables_initializer(var_list: Any, name: Any = "init") -> Any:
    from tensorflow._src.dependencies import group

    return group(*[variable.initializer for variable in var_list], name=name)


def global_variables_initializer() -> Any:
    return variables_initializer(global_variables())


def local_variables_initializer() -> Any:
    return variables_initializer(local_variables())


def tables_initializer(name: Any = "init_all_tables") -> Any:
    from tensorflow._src.dependencies import group

    return group(*graphs.get_collection(GraphKeys.TABLE_INITIALIZERS), name=name)


def is_variable_initialized(variable: Any) -> Any:
    return variable.is_initialized()
