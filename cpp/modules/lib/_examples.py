"""Finds arguments with which a tf.function can be called: see advice/examples.h.

It starts from what the parameters' names suggest. While the call fails, it changes one argument at
a time, and keeps a change if the trace then gets further.
"""

from __future__ import annotations

import builtins
import sys
from typing import Any

import _tensorflow
import tensorflow as tf
from tensorflow._src.function import Function

# An argument, as code and as a value.
Example = tuple[str, Any]

_TURNS = 100  # Enough for a loop to show as one.
_WIDTH = 4
_MOST_TRIES = 400
_WORKS = 10**9

_FEW = "layer depth block head dim size unit width channel".split()
_COUNTS = "step iter epoch num count length times".split()
_RATES = "lr rate dt alpha beta gamma eps epsilon tau sigma scale tol decay momentum".split()
_INDICES = "label token ids idx index indices action".split()


class _Search:
    def __init__(self, scope: dict[str, Any]) -> None:
        self.scope = scope
        self.alias, self.preamble = _name_for_tensorflow(scope)
        self.found = ""
        self.tries = 0

    def answer(self, last_call: str = "") -> None:
        calls = self.found + last_call
        sys.stderr.write(f"\x1e{calls and self.preamble + calls}\x1e")

    def tensor(self, shape: list[int], dtype: str = "float32") -> Example:
        if dtype == "bool":
            return f"{self.alias}.fill({shape}, True)", tf.fill(shape, True)
        most = 2 if "int" in dtype else None
        options = "" if dtype == "float32" else f", dtype={self.alias}.{dtype}"
        code = f"{self.alias}.random.uniform({shape}{', maxval=2' if most else ''}{options})"
        return code, tf.random.uniform(shape, maxval=most, dtype=dtype)

    def from_spec(self, spec: Any) -> Example:
        dims = [None] if spec.shape.rank is None else spec.shape.as_list()
        return self.tensor([_WIDTH if size is None else size for size in dims], spec.dtype.name)

    def candidates(self, sizes: list[int], dtype: str) -> list[Example]:
        found = [_plain(_TURNS), _plain(0.1), _plain(True)]
        for rows in _TURNS, _WIDTH:
            found += [self.tensor([rows], kind) for kind in (dtype, "int32")]
        for size in _WIDTH, *sizes:
            shapes = [size], [_TURNS, size], [_WIDTH, size], [size, _WIDTH], [size, size]
            deeper = [_TURNS, _WIDTH, size], [_WIDTH, _TURNS, size], [1, 8, 8, size]
            small = [shape for shape in (*shapes, *deeper) if size * shape[0] < 500_000]
            found += [self.tensor(shape, dtype) for shape in small]
        return [*found, self.tensor([_WIDTH, _TURNS], "int32"), self.tensor([], dtype)]

    def by_name(self, name: str, dtype: str) -> Example:
        name = name.lower()
        if number := _number_for(name):
            return number
        if any(word in name for word in _INDICES):
            return self.tensor([_TURNS], "int32")
        return self.tensor([_TURNS, _WIDTH], dtype)

    def progress(self, function: Any, callee: str, args: list[Example]) -> int:
        """How many nodes the trace had when it failed, or `_WORKS`."""
        self.tries += 1
        self.answer(_call(callee, args))  # It stands if a limit ends the search here.
        graphs = []

        def traced(*values: Any) -> Any:
            graphs.append(_tensorflow.default_graph())
            return function.python_function(*values)

        try:
            tf.function(traced)(*[value for _, value in args])
        except Exception:
            return len(graphs[0].get_operations()) - len(graphs[0].inputs) if graphs else -1
        return _WORKS

    def add_call(self, function: Any, callee: str, numbers: list[int], known: list[Any]) -> None:
        tensors = [each for each in known if isinstance(each, (tf.Tensor, tf.Variable))]
        dtype = "float64" if any(each.dtype == tf.float64 for each in tensors) else "float32"
        sizes = [size for each in tensors for size in each.shape]
        sizes += [each for each in (*numbers, *known) if type(each) is int and 1 < each <= 10_000]
        if function.input_signature is not None:
            args, others = list(map(self.from_spec, function.input_signature)), []
        else:
            args = [self.by_name(name, dtype) for name in _required(function.python_function)]
            others = self.candidates(list(dict.fromkeys(sizes))[:6], dtype)
        self.tries = 0
        best, before = self.progress(function, callee, args), -2
        while before < best < _WORKS:
            before = best
            changes = [[*args[:i], new, *args[i + 1 :]] for i in range(len(args)) for new in others]
            # Two tensors that meet in one op may both have to change.
            changes += [[new if tf.is_tensor(old[1]) else old for old in args] for new in others]
            for changed in changes:
                if best == _WORKS or self.tries == _MOST_TRIES:
                    break
                if (reached := self.progress(function, callee, changed)) > best:
                    best, args = reached, changed
        if best == _WORKS:
            self.found += _call(callee, args)

    def add(self, owner: str, name: str, numbers: list[int]) -> None:
        known = list(self.scope.values())
        function, callee = self.scope.get(name), name
        if owner:
            callee, instance = self.instance_of(owner)
            function = getattr(instance, name)
            callee += "" if name == "__call__" else "." + name
            known = [*vars(instance).values(), *known]
        if isinstance(function, Function):
            self.add_call(function, callee, numbers, known)

    def instance_of(self, owner: str) -> Example:
        cls = self.scope[owner]
        for name, value in self.scope.items():
            if type(value) is cls:
                return name, value
        names = _required(cls.__init__)[1:] if hasattr(cls.__init__, "__code__") else []
        args = [_number_for(name.lower()) or _plain(_WIDTH) for name in names]
        return _call(owner, args).strip(), cls(*[value for _, value in args])


def _name_for_tensorflow(scope: dict[str, Any]) -> tuple[str, str]:
    """What the program calls TensorFlow, and the import that is needed if it has no name for it."""
    for name, value in (*vars(builtins).items(), *scope.items()):
        if value is tf or value is tf.compat.v2 or value is tf.compat.v1:
            return name, ""
    name = "tf"
    while name in scope:
        name += "_"
    return name, f"import tensorflow as {name}\n"


def _plain(value: Any) -> Example:
    return repr(value), value


def _number_for(name: str) -> Example | None:
    if name == "training" or name.startswith(("is_", "use_")):
        return _plain(True)
    if name.rpartition("_")[2] in _RATES or name == "step_size":
        return _plain(0.1)
    if any(word in name for word in _FEW):
        return _plain(_WIDTH)
    if name in ("n", "k") or name.startswith("n_") or any(word in name for word in _COUNTS):
        return _plain(_TURNS)
    return None


def _required(function: Any) -> list[str]:
    plain = getattr(function, "__func__", function)
    count = plain.__code__.co_argcount - len(plain.__defaults__ or ())
    return list(plain.__code__.co_varnames[int(plain is not function) : count])


def _call(callee: str, args: list[Example]) -> str:
    return f"{callee}({', '.join(code for code, _ in args)})\n"


def search(scope: dict[str, Any], wanted: list[tuple[str, str, list[int]]]) -> None:
    """`wanted` has, for each function, its class or "", its name, and the numbers in its text."""
    state = _Search(scope)
    for each in wanted:
        try:
            state.add(*each)
        except Exception:
            continue  # Its class could not be made, so it is left to the sketch.
        finally:
            state.answer()
