"""graphloop's probe. It records which lines of a TensorFlow job make its graphs grow.

`graphloop record -- python train.py` loads it for you. Elsewhere, such as in a notebook:

    import graphloop_probe

That writes run.graphloop in the current folder as the job goes, or the file that the variable
GRAPHLOOP_RECORD names. Read it with `graphloop check`, or drop it on the playground.

It needs Python 3.7 or later, and no package. A record holds the text of your own files that made
or ran a graph. It holds no value of a tensor, no argument of the command and no environment.
"""

from __future__ import annotations

from .hooks import Hooks

_hooks = Hooks()


def save() -> str:
    """Brings the record up to date, and returns its path."""
    return _hooks.save()
