"""`Model.summary`, in the layout of each version of Keras."""

from __future__ import annotations

from typing import Any

from tensorflow._src import nest
from tensorflow._src.arguments import refuse

from keras._src import state
from keras._src.layer import Layer

_WIDTH = 76  # Keras 3 takes 4 from the terminal's width, which is 80 for a pipe.


def show(
    model: Any,
    line_length: int | None = None,
    positions: Any = None,
    print_fn: Any = None,
    expand_nested: bool = False,
    show_trainable: bool = False,
    layer_range: Any = None,
) -> None:
    refuse("Model.summary", expand_nested=expand_nested, layer_range=layer_range)
    if state.is_keras2() and not model.built:
        raise ValueError("This model has not yet been built. Call `build()`, or call it on data.")
    is_graph = model._ends is not None and not hasattr(model, "_stack")
    nodes = model._network.nodes if model._ends is not None else None
    steps = model._network.operations if is_graph else model.layers
    branches = is_graph and not _is_chain(model._network)
    header = ["Layer (type)", "Output Shape", "Param #", *["Connected to"] * branches]
    rows = [header + ["Trainable"] * show_trainable]
    for step in steps:
        row = [f"{step.name} ({getattr(step, 'kind', type(step).__name__)})", _shapes(step)]
        row += [_count(step), *[_sources(step, nodes)] * branches]
        rows.append(row + [_trainable(step)] * show_trainable)
    title = f'Model: "{model.name}"'
    if state.is_keras2():
        refuse("Keras 2's Model.summary", show_trainable=show_trainable)
        width = line_length or (98 if branches else 65)
        ends = positions or ([0.3, 0.6, 0.7, 1.0] if branches else [0.45, 0.85, 1.0])
        for line in title, *_ruled(rows, width, ends), *_totals(model), "_" * width:
            (print_fn or print)(line)
        return
    ends = positions or ([0.3, 0.56, 0.74, 1.0] if branches else [0.45, 0.8, 1.0])
    ends = [end * 0.9 for end in ends] + [1.0] if show_trainable else ends
    text = "\n".join([title, *_boxed(rows, line_length or _WIDTH, ends), *_totals(model)])
    print_fn(text + "\n") if print_fn else print(text)


def _is_chain(network: Any) -> bool:
    used = [id(tensor) for node in network.nodes for tensor in node.inputs]
    is_straight = len(used) == len(set(used)) == len(network.nodes) - 1
    return is_straight and len(network.nodes) == len(network.operations)


def _shapes(step: Any) -> str:
    results = [node.result for node in step._inbound_nodes[-1:]]
    if not results and state.is_keras2():
        return "multiple"
    if not results and vars(step).get("_first_inputs") is not None:
        from keras._src import symbolic

        try:
            results = [symbolic.infer(step, (step._first_inputs,), {})]
        except (TypeError, ValueError):
            pass
    if not results:
        return "?"
    shapes = [state.dims(tensor.shape) for tensor in nest.flatten(results)]
    is_listed = len(shapes) > 1 or (state.is_keras2() and not step._inbound_nodes[0].inputs)
    return str(shapes if is_listed else shapes[0])


def _count(step: Any) -> str:
    if not isinstance(step, Layer):
        return "0"
    if not step.built and not (state.is_keras2() and step._inbound_nodes):
        return "0 (unused)" if state.is_keras2() else "0 (unbuilt)"
    return _number(_size(step.weights))


def _size(weights: list[Any]) -> int:
    return sum(weight.shape.num_elements() for weight in weights)


def _number(count: int) -> str:
    return str(count) if state.is_keras2() else f"{count:,}"


def _sources(step: Any, nodes: Any) -> str:
    tensors = [x for node in step._inbound_nodes if node in nodes for x in node.inputs]
    places = [x._keras_history for x in tensors if hasattr(x, "_keras_history")]
    names = [f"{source.name}[{call}][{index}]" for source, call, index in places]
    return str(names) if state.is_keras2() else ", ".join(names) or "-"


def _trainable(step: Any) -> str:
    return "-" if not getattr(step, "weights", None) else "Y" if step.trainable else "N"


def _totals(model: Any) -> list[str]:
    groups = {"Trainable": model.trainable_weights, "Non-trainable": model.non_trainable_weights}
    if not state.is_keras2() and model.compiled and getattr(model.optimizer, "built", False):
        groups["Optimizer"] = model.optimizer.variables
    groups = {"Total": [weight for group in groups.values() for weight in group], **groups}
    lines = []
    for label, weights in groups.items():
        size = float(sum(w.shape.num_elements() * w.dtype.size for w in weights))
        units = ["Byte" if state.is_keras2() else "B", "KB", "MB", "GB", "TB"]
        while size >= 1024:
            size, units = size / 1024, units[1:]
        line = f"{label} params: {_number(_size(weights))} ({size:.2f} {units[0]})"
        lines.append(line if state.is_keras2() else " " + line)
    return lines


def _boxed(rows: list[list[str]], width: int, ends: list[float]) -> list[str]:
    """Keras 3's table. Its columns give up room for the borders, as evenly as they can."""
    cuts = [int(end * width) for end in ends]
    widths = [cut - before for before, cut in zip([0, *cuts], cuts)]
    excess = sum(widths) + 3 * len(widths) + 1 - width
    for index in range(len(widths)):
        share = round(excess / (len(widths) - index))
        widths[index] -= share
        excess -= share

    def rule(left: str, line: str, joint: str, right: str) -> str:
        return left + joint.join(line * (size + 2) for size in widths) + right

    def cells(row: list[str], bar: str) -> list[str]:
        wrapped = [_wrap(text, size) for text, size in zip(row, widths)]
        aligns = [
            str.rjust if h == "Param #" else str.center if h == "Trainable" else str.ljust
            for h in rows[0]
        ]
        return [
            bar
            + bar.join(
                f" {align((lines[i:] or [''])[0], size)} "
                for align, lines, size in zip(aligns, wrapped, widths)
            )
            + bar
            for i in range(max(map(len, wrapped)))
        ]

    lines = [rule("┏", "━", "┳", "┓"), *cells(rows[0], "┃"), rule("┡", "━", "╇", "┩")]
    for index, row in enumerate(rows[1:]):
        lines += [rule("├", "─", "┼", "┤")] * (index > 0) + cells(row, "│")
    return [*lines, rule("└", "─", "┴", "┘")]


def _wrap(text: str, width: int) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and len(lines[-1]) + 1 + len(word) <= width:
            lines[-1] += " " + word
        else:
            lines.append(word)
    return [line if len(line) <= width else line[: width - 1] + "…" for line in lines]


def _ruled(rows: list[list[str]], width: int, ends: list[float]) -> list[str]:
    """Keras 2's table, which breaks a cell at its edge, or between the items of a list."""
    cuts = [int(end * width) if end <= 1 else int(end) for end in ends]

    def cells(row: list[str]) -> list[str]:
        left, lines = list(row), []
        while any(left):
            line = ""
            for column, (start, end) in enumerate(zip([0, *cuts], cuts)):
                room = end - start - (0 if column == len(cuts) - 1 else 2) - (column == 0)
                breaks = [left[column][:room].find(mark) + 2 for mark in ("),", "},", "],", "',")]
                room = min([room, *[at for at in breaks if at > 1]])
                line = (line + " " * (column == 0) + left[column][:room]).ljust(end)[:end]
                left[column] = left[column][room:]
            lines.append(line)
        return lines

    body = [line for row in rows[1:] for line in (*cells(row), " " * width)]
    return ["_" * width, *cells(rows[0]), "=" * width, *body, "=" * width]
