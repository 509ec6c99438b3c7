"""Works out which turn of each loop a thread is in, from how its stack has changed."""

from __future__ import annotations

import ast
import itertools
from typing import Any

from .stacks import Scope, Spot, Step

PLAIN_TYPES = frozenset((int, float, str, bool, type(None)))


class Turn:
    """Where a function or a loop was at the last event."""

    def __init__(self, step: Step, marks: list[Any], entry: int, index: int) -> None:
        self.step, self.marks = step, marks
        self.entry = entry  # Tells one run of a loop from another.
        self.index = index


class Position:
    """Where a thread is at an event."""

    def __init__(self, scopes: list[Scope], loops: list[Turn]) -> None:
        self.scopes = scopes
        self.loops = loops  # Outermost first.
        self.first_moved = len(scopes)  # From this scope on, each is evaluating its spot anew.
        self.began: list[tuple[Scope, Turn, int]] = []  # With the turns taken, which may be 0.
        self.previous: Any = None  # The spot of that scope at the last event, if in the same call.


def marks_of(step: Step, scope: Scope) -> list[Any]:
    """What stands for the values of the watched variables, without keeping those alive."""
    marks: list[Any] = []
    for name in step.watched:
        value = scope.get(name)
        is_plain = type(value) in PLAIN_TYPES and value == value
        marks.append(value if is_plain else (id(value),))
    if not step.is_loop:
        marks.append(id(scope.frames[-1]))
    return marks


def turns_between(turn: Turn, step: Step, marks: list[Any]) -> int:
    """How far a loop or a function has gone on: 0, a number of turns, or -1 if it began again."""
    was = turn.step
    if step.counter and not step.is_at_head and not was.is_at_head:
        if type(marks[0]) is int and type(turn.marks[0]) is int and marks[0] != turn.marks[0]:
            return max(-1, marks[0] - turn.marks[0])
    if step.latest < was.earliest:
        has_moved = True
    elif step.child is was.child:
        has_moved = marks != turn.marks
    elif step.is_loop:
        targets = len(step.targets)
        has_moved = not was.is_at_head and marks[:targets] != turn.marks[:targets]
    else:
        has_moved = marks[-1] != turn.marks[-1]
    if not has_moved:
        return 0
    # A counter that stands still shows that it is the loop around this one that has moved.
    is_stuck = step.counter and not step.is_at_head and type(marks[0]) is int
    return 1 if step.is_loop and not is_stuck else -1


class Turns:
    """Of one thread."""

    _entries = itertools.count()

    def __init__(self) -> None:
        self._turns: list[Turn] = []
        self.spots: tuple[Spot, ...] = ()
        self._frame = 0

    def move_to(self, scopes: list[Scope], unseen: int = 0) -> Position:
        """`unseen` is how many turns may have passed with their events left out."""
        spots = tuple([scope.spot for scope in scopes])
        position = self._go_on(scopes, spots) or self._compare_all(scopes, unseen)
        self.spots = spots
        self._frame = id(scopes[-1].frames[0]) if scopes else 0
        return position

    def _go_on(self, scopes: list[Scope], spots: tuple[Spot, ...]) -> Position | None:
        """The usual case in a loop that builds: it is later in the same turn, or in the next."""
        if not spots or self._frame != id(scopes[-1].frames[0]) or spots[:-1] != self.spots[:-1]:
            return None
        scope, turn, step = scopes[-1], self._turns[-1], spots[-1].steps[-1]
        if (
            step.node is not turn.step.node
            or not step.counter
            or step.is_at_head
            or turn.step.is_at_head
        ):
            return None
        position = Position(scopes, [turn for turn in self._turns if turn.step.is_loop])
        if step.statement != turn.step.statement or step.latest <= turn.step.latest:
            marks = marks_of(step, scope)
            moved = turns_between(turn, step, marks)
            if moved != 1 and (moved != 0 or step.latest <= turn.step.latest):
                return None
            turn.marks = marks
            turn.index += moved
            position.began += [(scope, turn, moved)] * moved
        turn.step = step
        position.first_moved, position.previous = len(scopes) - 1, self.spots[-1]
        return position

    def _compare_all(self, scopes: list[Scope], unseen: int) -> Position:
        position = Position(scopes, [])
        before = self._turns
        now: list[Turn] = []
        for depth, scope in enumerate(scopes):
            for step in scope.spot.steps:
                marks = marks_of(step, scope)
                turn = before[len(now)] if len(now) < len(before) else None
                moved = -1
                if turn is not None and turn.step.node is step.node:
                    moved = turns_between(turn, step, marks)
                    if moved < 0:
                        self._credit_outer_loop(position)
                if turn is None or moved != 0 or turn.step.child is not step.child:
                    if before and (moved >= 0 or step.is_loop) and depth < len(self.spots):
                        position.previous = self.spots[depth]
                    position.first_moved = min(position.first_moved, depth)
                    before = []
                if turn is None or moved < 0:
                    is_counted = step.counts_from_zero and not step.is_at_head
                    index = max(0, marks[0]) if is_counted and type(marks[0]) is int else 0
                    turn = Turn(step, marks, next(self._entries), index)
                    position.began.append((scope, turn, 0))
                elif moved:
                    moved += 0 if step.counter else unseen
                    turn.index += moved
                    position.began.append((scope, turn, moved))
                turn.step, turn.marks = step, marks
                now.append(turn)
                if step.is_loop:
                    position.loops.append(turn)
        self._turns = now
        return position

    @staticmethod
    def _credit_outer_loop(position: Position) -> None:
        """Something began again though no variable showed why: a loop that has none has turned."""
        for turn in position.loops[::-1]:
            if isinstance(turn.step.node, ast.While) or not turn.step.targets:
                turn.index += 1
                position.began.append((position.scopes[0], turn, 1))
                return
