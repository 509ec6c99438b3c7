"""`import tf_keras`: the same names as `keras`, and Keras 2 for the rest of the run."""

from __future__ import annotations

from keras import __dir__ as __dir__
from keras import __getattr__ as __getattr__
from keras._src import state as _state

_state.choose_keras2()
