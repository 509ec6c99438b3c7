"""Stands in for matplotlib's toolkits, whose calls are ignored too."""

from matplotlib import _stand_in

mplot3d = _stand_in("mpl_toolkits.mplot3d")
axes_grid1 = _stand_in("mpl_toolkits.axes_grid1")
