"""Stands in for matplotlib's `pylab`, whose calls are ignored too."""

from matplotlib import _attribute

__getattr__ = _attribute
