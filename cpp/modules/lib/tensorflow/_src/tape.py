"""`tf.GradientTape`. Eagerly it copies ops onto a graph of its own; in a graph it only has to
remember which nodes were made while it was open."""

from __future__ import annotations

from typing import Any

import _tensorflow
import _tracing
from _tensorflow import SymbolicTensor, Tensor, convert

from tensorflow._src import gradients, nest
from tensorflow._src.core import is_tensor
from tensorflow._src.graph_class import Block
from tensorflow._src.resource_variables import ResourceVariable


class _GraphTape:
    """The same methods as the native EagerTape."""

    def __init__(self, watches_variables: bool) -> None:
        self._graph = _tensorflow.default_graph()
        self._watches_variables = watches_variables
        self._watched: list[Tensor] = []
        # The graph's size at each start and stop.
        self._bounds: list[int] = []

    def start(self) -> None:
        self._bounds.append(self._graph.version)

    stop = start

    def watch(self, tensor: Tensor) -> None:
        self._watched += [tensor, _tracing.capture(tensor)]

    def watched_handles(self) -> list[Tensor]:
        used = [outer for outer, _ in _tracing.captures(self._graph)]
        return [each for each in used if _tracing.describe_handle(each) and self._knows(each)]

    def gradient(self, targets: list[Tensor], sources: list[Tensor], seeds: list[Any]) -> Any:
        if _tensorflow.executing_eagerly() or _tensorflow.default_graph() is not self._graph:
            raise NotImplementedError(
                "Call GradientTape.gradient in the function, loop or branch that opened the tape."
            )
        known = [source for source in sources if self._knows(source)]
        parts = _tracing.gradients(targets, known, seeds, "gradient_tape", recorded=self._bounds)
        by_source = {id(source): parts[3 * i : 3 * i + 3] for i, source in enumerate(known)}
        return [part for source in sources for part in by_source.get(id(source), [None] * 3)]

    def _knows(self, source: Tensor) -> bool:
        """Whether it is watched, or was computed on the tape from something that is."""
        watched = set(map(id, self._watched))
        pending, seen = [source], set()
        while pending:
            tensor = pending.pop()
            if id(tensor) in watched or (self._watches_variables and _is_trainable(tensor)):
                return True
            if isinstance(tensor, SymbolicTensor) and tensor.graph is self._graph:
                node = tensor.op._id
                if node not in seen and sum(bound <= node for bound in self._bounds) % 2:
                    seen.add(node)
                    pending.extend(tensor.op.inputs)
        return False


def _is_trainable(handle: Tensor) -> bool:
    """A symbolic handle does not say whether its variable is trainable, so `_ignores` does."""
    if described := _tracing.describe_handle(handle):
        return described[3]
    return handle.dtype.is_ref or handle.dtype.name == "resource"


class GradientTape:
    def __init__(self, persistent: bool = False, watch_accessed_variables: bool = True) -> None:
        self._persistent = persistent
        self._watches_variables = watch_accessed_variables
        self._tape: Any = None
        self._recording = False
        self._asked_for: set[Any] = set()
        self._last_watched: Any = list

    def __enter__(self) -> GradientTape:
        if self._recording:
            raise ValueError("Tape is still recording: an active tape cannot be entered again.")
        if self._tape is None:
            kind = _tracing.EagerTape if _tensorflow.executing_eagerly() else _GraphTape
            self._tape = kind(self._watches_variables)
        self._tape.start()
        self._recording = True
        return self

    def __exit__(self, *error: object) -> None:
        if self._recording:
            self._tape.stop()
            self._recording = False

    def watch(self, tensor: Any) -> None:
        for leaf in map(_values_of, nest.flatten(tensor)):
            if not is_tensor(leaf):
                raise ValueError(
                    f"Passed in object {leaf} of type {type(leaf)}, expected tf.Tensor"
                )
            self._open_tape().watch(gradients.source_tensor(leaf))
            self._asked_for.add(leaf.ref())

    def watched_variables(self) -> tuple[Any, ...]:
        handles = self._last_watched() if self._tape is None else self._tape.watched_handles()
        described: Any = zip(handles, map(_tracing.describe_handle, handles))
        return tuple(ResourceVariable.owner_of(handle, *rest) for handle, rest in described)

    def stop_recording(self) -> Block:
        def enter() -> tuple[None, Any]:
            if not self._recording:
                raise RuntimeError("Trying to stop recording a tape which is not recording.")
            self.__exit__()
            return None, self.__enter__

        return Block(enter)

    def reset(self) -> None:
        self.__exit__()
        self._tape = None
        self.__enter__()

    def gradient(
        self,
        target: Any,
        sources: Any,
        output_gradients: Any = None,
        unconnected_gradients: str = gradients.UnconnectedGradients.NONE,
    ) -> Any:
        if target is None:
            raise TypeError(
                "Argument `target` should be a Tensor or a structure of them, not None."
            )
        targets = [convert(_values_of(leaf)) for leaf in nest.flatten(target)]
        given = None if output_gradients is None else nest.flatten(output_gradients)
        leaves = list(map(_values_of, nest.flatten(sources)))
        inputs = [_source_tensor(leaf) for leaf in leaves]
        grads = self._gradients(self._use(), targets, leaves, inputs, given)
        grads = gradients.fill_unconnected(grads, leaves, unconnected_gradients)
        return nest.pack_sequence_as(sources, list(map(_like, nest.flatten(sources), grads)))

    def jacobian(
        self,
        target: Any,
        sources: Any,
        unconnected_gradients: str = gradients.UnconnectedGradients.NONE,
        parallel_iterations: int | None = None,
        experimental_use_pfor: bool = True,
    ) -> Any:
        from tensorflow._src import jacobians

        leaves = nest.flatten(sources)
        options = unconnected_gradients, experimental_use_pfor
        return nest.pack_sequence_as(sources, jacobians.of_all(self, target, leaves, *options))

    def batch_jacobian(
        self,
        target: Any,
        source: Any,
        unconnected_gradients: str = gradients.UnconnectedGradients.NONE,
        parallel_iterations: int | None = None,
        experimental_use_pfor: bool = True,
    ) -> Any:
        from tensorflow._src import jacobians

        return jacobians.of_batch(self, target, source, experimental_use_pfor)

    def _gradients(
        self, tape: Any, targets: list[Any], sources: list[Any], inputs: list[Any], given: Any
    ) -> Any:
        grads = gradients.assemble(tape.gradient(targets, inputs, gradients.seeds(targets, given)))
        return [
            None if self._ignores(leaf) or hasattr(grad, "_stands_for_none") else grad
            for leaf, grad in zip(sources, grads)
        ]

    def _ignores(self, source: Any) -> bool:
        return not getattr(source, "trainable", True) and source.ref() not in self._asked_for

    def _open_tape(self) -> Any:
        if self._tape is None:
            raise RuntimeError(
                "A non-persistent GradientTape can only be used to compute one set of gradients "
                "(or jacobians)"
            )
        return self._tape

    def _use(self) -> Any:
        """The tape, for one set of gradients. Unless it is persistent, that uses it up."""
        tape = self._open_tape()
        if not self._persistent:
            self.__exit__()
            self._tape = None
            # An eager tape holds every value, and so is let go at once.
            is_eager = not isinstance(tape, _GraphTape)
            self._last_watched = tape.watched_handles().copy if is_eager else tape.watched_handles
        return tape


def _values_of(leaf: Any) -> Any:
    """A ragged or sparse tensor is differentiated by its values."""
    while isinstance(leaf, nest.Compound) and hasattr(leaf, "values"):
        leaf = leaf.values
    if isinstance(leaf, nest.Compound):
        raise NotImplementedError("graphloop cannot differentiate a complex tensor")
    return leaf


def _like(source: Any, grad: Any) -> Any:
    if grad is None or _values_of(source) is source:
        return grad
    return source.with_values(_like(source.values, grad))


def _source_tensor(source: Any) -> Tensor:
    if not is_tensor(source):
        raise TypeError(f"A gradient's source must be a Tensor or a Variable, got {source!r}")
    return gradients.source_tensor(source)
