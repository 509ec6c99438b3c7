"""A backtracking matcher with a stack of its own, so that a long text needs no deep recursion."""

from __future__ import annotations

from typing import Any

# CHAR test; SPLIT (first, second); JUMP offset; SAVE slot; ANCHOR kind; BACKREF (group, fold);
# PROGRESS (slot, offset) loops unless the turn took nothing; LOOK (code, behind, wanted).
CHAR, SPLIT, JUMP, SAVE, PROGRESS, ANCHOR, BACKREF, LOOK = range(8)


def is_word(character: str) -> bool:
    return character == "_" or character.isalnum()


def _is_at(kind: str, text: str, at: int) -> bool:
    before, after = text[at - 1] if at else "", text[at : at + 1]
    if kind in ("b", "B"):
        return (is_word(before) != is_word(after)) == (kind == "b")
    if kind in ("^", "A", "line^"):
        return not before or (kind == "line^" and before == "\n")
    return not after or (after == "\n" and (kind == "line$" or kind == "$" and at + 1 == len(text)))


def _look(code: Any, behind: bool, text: str, at: int, slots: list[int]) -> list[int] | None:
    if not behind:
        return run(code, text, at, slots)
    # Only a pattern of one width may look behind, and that is at most its count of CHARs.
    for start in range(max(at - len(code), 0), at + 1):
        if found := run(code, text, start, slots, at, at):
            return found
    return None


def run(
    code: Any, text: str, at: int, slots: list[int], least_end: int = 0, most_end: int | None = None
) -> list[int] | None:
    """The slots of the first match from `at` that ends within the bounds; slot 1 is its end."""
    choices = [(0, at, slots)]
    while choices:
        step, at, slots = choices.pop()
        while step < len(code):
            kind, operand = code[step]
            advance = 1
            if kind == CHAR:
                if at >= len(text) or not operand(text[at]):
                    break
                at += 1
            elif kind == SPLIT:
                advance = operand[0]
                choices.append((step + operand[1], at, slots))
            elif kind == SAVE:
                slots = slots[:]
                slots[operand] = at
            elif kind == PROGRESS:
                advance = 1 if slots[operand[0]] == at else operand[1]
            elif kind == JUMP:
                advance = operand
            elif kind == ANCHOR:
                if not _is_at(operand, text, at):
                    break
            elif kind == BACKREF:
                group, fold = operand
                start, end = slots[2 * group : 2 * group + 2]
                if end < 0 or fold(text[start:end]) != fold(text[at : at + end - start]):
                    break
                at += end - start
            else:
                found = _look(operand[0], operand[1], text, at, slots)
                if (found is not None) != operand[2]:
                    break
                slots = found or slots
            step += advance
        else:
            if at >= least_end and (most_end is None or at <= most_end):
                return [slots[0], at, *slots[2:]]
    return None
