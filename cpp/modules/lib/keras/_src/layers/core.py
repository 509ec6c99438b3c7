"""Dense layers, embeddings, and the layers that wrap a function."""

from __future__ import annotations

from typing import Any

from tensorflow._src import nest
from tensorflow._src.parameters import Parameters

from keras._src import initializers, state, symbolic
from keras._src.configs import REQUIRED, Only
from keras._src.input_spec import InputSpec
from keras._src.layer import Layer
from keras._src.state import dims, tf


def weight_options(**initializers: Any) -> dict[str, Any]:
    """The options for the weights of these names, in Keras's order."""
    return {
        **{name + "_initializer": default for name, default in initializers.items()},
        **{name + "_regularizer": None for name in (*initializers, "activity")},
        **{name + "_constraint": None for name in initializers},
    }


KERNEL_AND_BIAS = dict(
    activation=None, use_bias=True, **weight_options(kernel="glorot_uniform", bias="zeros")
)


def last_size(layer: Layer, shape: Any, axis: int = -1) -> int:
    size = dims(shape)[axis] if getattr(shape, "rank", 0) is not None else None
    if size is None:
        raise ValueError(
            f"The last dimension of the inputs to `{type(layer).__name__}` should be defined. "
            f"Received input shape {shape}."
        )
    return size


def positive(value: Any, name: str) -> int:
    if int(value) <= 0 or (int(value) != value and not state.is_keras2()):
        raise ValueError(
            f"Received an invalid value for `{name}`, expected a positive integer: {value}"
        )
    return int(value)


class Dense(Layer):
    units: Any
    _options = dict(units=REQUIRED, **KERNEL_AND_BIAS)
    supports_masking = True

    def _setup(self) -> None:
        self.units = positive(self.units, "units")
        self.input_spec = InputSpec(min_ndim=2)

    def build(self, input_shape: Any = None) -> None:
        width = last_size(self, input_shape)
        self.kernel = self._part("kernel", (width, self.units))
        self.bias = self._part("bias", (self.units,)) if self.use_bias else None
        self.input_spec = InputSpec(min_ndim=2, axes={-1: width})

    def call(self, inputs: Any) -> Any:
        x = tf.cast(inputs, self._dtype)
        y = tf.matmul(x, self.kernel) if x.shape.rank == 2 else tf.tensordot(x, self.kernel, 1)
        return self.activation(y if self.bias is None else tf.nn.bias_add(y, self.bias))


class EinsumDense(Layer):
    _options = dict(equation=REQUIRED, output_shape=REQUIRED, activation=None, bias_axes=None)
    _options.update(weight_options(kernel="glorot_uniform", bias="zeros"))

    def _set_option(self, name: str, value: Any) -> None:
        if name == "output_shape":
            name, value = "partial_output_shape", (value,) if isinstance(value, int) else value
        setattr(self, name, value)

    def build(self, input_shape: Any = None) -> None:
        sides, _, whole_output = self.equation.partition("->")
        whole_input, _, kernel = sides.partition(",")
        given, output = whole_input.strip("."), whole_output.strip(".")
        shape, ends_open = dims(input_shape), whole_input.endswith("...")
        sizes = dict(zip(given, shape if ends_open else shape[-len(given) :]))
        for letter, size in zip(output[::-1], self.partial_output_shape[::-1]):
            sizes[letter] = sizes.get(letter) if size is None else size
        fill = self.kernel_initializer
        if isinstance(fill, initializers.VarianceScaling) and not state.is_keras2():
            outputs = [i for i, letter in enumerate(kernel) if letter in output]
            inputs = [i for i in range(len(kernel)) if i not in outputs]
            axes = {"seed": fill.seed, "input_axes": inputs, "output_axes": outputs}
            fill = fill.from_config(fill.get_config() | axes)
        self.kernel = self._part("kernel", [sizes[letter] for letter in kernel], initializer=fill)
        self.bias = None
        if self.bias_axes is not None:
            spanned = output[min(map(output.index, self.bias_axes)) :]
            bias = [sizes[letter] if letter in self.bias_axes else 1 for letter in spanned]
            self.bias = self._part("bias", bias + [1] * (len(shape) - len(given)) * ends_open)

    def call(self, inputs: Any) -> Any:
        y = tf.einsum(self.equation, inputs, self.kernel)
        return self.activation(y if self.bias is None else y + self.bias)

    def compute_output_spec(self, *args: Any, **kwargs: Any) -> Any:
        """A size that `output_shape` leaves open is unknown, though the input may tell it."""
        result = super().compute_output_spec(*args, **kwargs)
        shape, given = dims(result.shape), self.partial_output_shape
        if "..." not in self.equation:
            result.shape = type(result.shape)((*shape[: len(shape) - len(given)], *given))
        return result

    def _option(self, name: str) -> Any:
        return self.partial_output_shape if name == "output_shape" else getattr(self, name)


class Embedding(Layer):
    _options = dict(input_dim=REQUIRED, output_dim=REQUIRED, embeddings_initializer="uniform")
    _options.update(embeddings_regularizer=None, embeddings_constraint=None, mask_zero=False)
    autocast = False

    def __init__(
        self, *args: Any, weights: Any = None, input_length: Any = None, **kwargs: Any
    ) -> None:
        if state.is_keras2() and not {"input_shape", "batch_input_shape"} & set(kwargs):
            kwargs["input_shape"] = (input_length,)
        super().__init__(*args, **kwargs)
        self.supports_masking = self.mask_zero
        if weights is not None:
            self._initial_weights = weights if isinstance(weights, list) else [weights]
            if not state.is_keras2():
                self.build()

    def build(self, input_shape: Any = None) -> None:
        if not self._weights:
            shape = positive(self.input_dim, "input_dim"), positive(self.output_dim, "output_dim")
            self.embeddings = self._part("embeddings", shape)

    def call(self, inputs: Any) -> Any:
        ids = inputs if inputs.dtype.name in ("int32", "int64") else tf.cast(inputs, "int32")
        if state.is_keras2():
            return tf.nn.embedding_lookup(self.embeddings, ids)
        return tf.gather(self.embeddings, tf.where(ids < 0, ids + self.input_dim, ids))

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return tf.keras.ops.not_equal(inputs, 0) if self.mask_zero else None


class Identity(Layer):
    supports_masking = True

    def call(self, inputs: Any) -> Any:
        return nest.map_structure(tf.identity, inputs)


class Activation(Layer):
    _options = dict(activation=REQUIRED)
    supports_masking = True

    def call(self, inputs: Any) -> Any:
        return self.activation(inputs)


class ActivityRegularization(Identity):
    _options = dict(l1=0.0, l2=0.0)

    def _setup(self) -> None:
        self.activity_regularizer = tf.keras.regularizers.L1L2(self.l1, self.l2)


class Masking(Layer):
    _options = dict(mask_value=0.0)

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return tf.reduce_any(tf.not_equal(inputs, self.mask_value), -1)

    def call(self, inputs: Any) -> Any:
        mask = self.compute_mask(inputs)
        return symbolic.with_mask(inputs * tf.cast(mask[..., None], inputs.dtype), mask)


class Lambda(Layer):
    _options = dict(function=REQUIRED, output_shape=None, mask=Only(None), arguments=None)

    def _set_option(self, name: str, value: Any) -> None:
        setattr(self, "_output_shape" if name == "output_shape" else name, value)

    def _option(self, name: str) -> Any:
        return self._output_shape if name == "output_shape" else getattr(self, name)

    def call(self, inputs: Any, mask: Any = None, training: Any = False) -> Any:
        taken = Parameters(self.function).positional
        context = {"mask": mask, "training": training}
        extra = {name: value for name, value in context.items() if name in taken}
        result = self.function(inputs, **extra, **(self.arguments or {}))
        if self._output_shape is not None and state.in_graph() and tf.is_tensor(result):
            if result.shape.rank is None:
                result.set_shape(self.compute_output_shape(symbolic.shapes_of(inputs)))
        return result

    def compute_output_shape(self, input_shape: Any) -> Any:
        if self._output_shape is None:
            return super().compute_output_shape(input_shape)
        if callable(self._output_shape):
            return self._output_shape(symbolic.map_shapes(dims, input_shape))
        first = input_shape if symbolic.is_shape(input_shape) else input_shape[0]
        return symbolic.map_shapes(lambda shape: (dims(first)[0], *shape), self._output_shape)

    def get_config(self) -> dict[str, Any]:
        """The function itself is kept, since a saved model lasts only for the run."""
        return super().get_config() | {"function": self.function}
