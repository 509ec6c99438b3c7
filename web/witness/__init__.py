"""Notes what a job computes, so that `graphloop fix --python` can compare two versions of it.

It is loaded beside the probe, in a temporary copy of the project. Unlike the probe it reads values,
which go only to the temporary folder, and it changes the job: it holds random numbers alike.
"""

from __future__ import annotations

from . import chance, confinement, results, unsteady
from .setting import SETTING

confinement.install()
chance.install()
results.install()
if SETTING["manner"] == "unsteady":
    unsteady.install()
