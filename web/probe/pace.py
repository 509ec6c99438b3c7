"""Decides which steps the probe looks at. While no node is made, it looks at ever fewer."""

from __future__ import annotations

DENSE_STEPS = 24
# Each is a prime, so that all the runs of a loop's turn get their share of the looks.
STRIDES = (127, 509)


class Pace:
    def __init__(self) -> None:
        self.steps = 0  # Up to the last that was looked at.
        self.skipped = 0  # Since then.
        self.stride = 0  # How many may be skipped.
        self._quiet = 0
        self._turns_at_waking = 0
        self._turns_per_step = 1.0
        self._explained = 0

    def wake(self) -> None:
        """A node has been made."""
        self.stride = self._quiet = 0

    def unseen_turns(self) -> int:
        """About how many turns the steps took that were skipped since this was last asked."""
        unexplained, self._explained = self.skipped - self._explained, self.skipped
        return round(unexplained * self._turns_per_step)

    def take_step(self, turns: int) -> int:
        """Returns how many steps this one stands for."""
        count, self.skipped, self._explained = self.skipped + 1, 0, 0
        self.steps += count
        self._quiet += 1
        if self._quiet == 1:
            self._turns_at_waking = turns
        elif self._quiet == DENSE_STEPS:
            self._turns_per_step = min(1, (turns - self._turns_at_waking) / (DENSE_STEPS - 1))
        if self._quiet >= DENSE_STEPS:
            self.stride = STRIDES[min(len(STRIDES), self._quiet // DENSE_STEPS) - 1] - 1
        return count
