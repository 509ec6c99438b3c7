"""Questions about Python's syntax trees, whose answers are the same in every version from 3.7."""

from __future__ import annotations

import ast
from typing import Any, Iterator

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
ROUTINES = (*FUNCTIONS, ast.Lambda, ast.GeneratorExp, ast.Module)
FOR_LOOPS = (ast.For, ast.AsyncFor, ast.comprehension)

# Where graphloop's name for a kind of node is not Python's.
KIND_NAMES = {
    "BinOp": "Binary",
    "UnaryOp": "Unary",
    "IfExp": "Conditional",
    "GeneratorExp": "Generator",
    "comprehension": "CompFor",
    "Expr": "Expression",
    "FunctionDef": "Function",
    "AsyncFunctionDef": "Function",
    "AsyncFor": "For",
    "ClassDef": "Class",
    "arg": "Parameter",
    "ExtSlice": "Tuple",
}


def kind_of(node: Any) -> str:
    if isinstance(node, ast.BoolOp) or isinstance(getattr(node, "op", None), ast.Not):
        return type(node.op).__name__
    name = type(node).__name__
    return KIND_NAMES.get(name, name)


def children_of(node: Any) -> list[Any]:
    """In the order of the text. Annotations, contexts and operators are left out."""
    if isinstance(node, ast.Dict):
        return [part for pair in zip(node.keys, node.values) for part in pair if part is not None]
    children: list[Any] = []
    for name in node._fields:
        if name not in ("annotation", "returns", "ctx", "op", "ops"):
            field = getattr(node, name, None)
            items = field if isinstance(field, list) else [field]
            children += [item for item in items if isinstance(item, ast.AST)]
    return children


def children_as_run(node: Any) -> list[Any]:
    if isinstance(node, (ast.Assign, ast.AnnAssign)):
        return children_of(node)[::-1]
    if isinstance(node, COMPREHENSIONS):
        return sorted(children_of(node), key=lambda child: not isinstance(child, ast.comprehension))
    return children_of(node)


def own_nodes(statement: Any) -> Iterator[Any]:
    """A statement and all that is in it, but for the statements of its blocks."""
    pending = [statement]
    while pending:
        node = pending.pop()
        yield node
        pending += [child for child in children_of(node)[::-1] if not isinstance(child, ast.stmt)]


def assigned_names(node: Any) -> list[str]:
    """Each once, in the order of the text."""
    names = {
        (part.lineno, part.col_offset): part.id
        for part in ast.walk(node)
        if isinstance(part, ast.Name) and not isinstance(part.ctx, ast.Load)
    }
    return list(dict.fromkeys(name for _, name in sorted(names.items())))


def parameters_of(routine: Any) -> list[ast.arg]:
    if not isinstance(routine, (*FUNCTIONS, ast.Lambda)):
        return []
    return [node for node in children_of(routine.args) if isinstance(node, ast.arg)]


def callee_name(callee: Any) -> str:
    """The last name in what a call calls."""
    return getattr(callee, "attr", getattr(callee, "id", ""))


def is_literal(node: Any) -> bool:
    """Whether the compiler can work it out, so that no instruction stands for it."""
    return not any(isinstance(part, (ast.Name, ast.List, ast.Dict)) for part in ast.walk(node))
