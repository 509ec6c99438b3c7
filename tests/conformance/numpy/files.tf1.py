import numpy as np

import io

table = np.array([[1.5, 2, 3], [4, 5, 6.25]])
np.savetxt("table.csv", table, fmt="%.2f", delimiter=",", header="a,b,c")
print(open("table.csv").read())
print(np.loadtxt("table.csv", delimiter=","), np.loadtxt("table.csv", delimiter=",", usecols=1, dtype=np.float32))
x, y = np.loadtxt("table.csv", delimiter=",", usecols=(0, -1), unpack=True, skiprows=1)
print(x, y, np.loadtxt(io.StringIO("1 2\n\n3   4 # note"), dtype=int), np.loadtxt(["1 2"], ndmin=2), np.loadtxt(["a,b", "c,dd"], dtype=str, delimiter=","))
print(np.loadtxt(["1,yes", "2,no"], delimiter=",", converters={1: lambda field: field == "yes"}, max_rows=2))
text = "x,y\n1,\n?,4\n"
print(np.genfromtxt(io.StringIO(text), delimiter=","), np.genfromtxt(io.StringIO(text), delimiter=",", skip_header=1, filling_values=0, dtype=int))
np.savetxt("column.txt", [1, 2])
print(open("column.txt").read())
np.save("weights", table.astype(np.float32).T)
print(repr(np.load("weights.npy")))
np.savez("model", np.arange(3), w=table, step=7)
with np.load("model.npz") as model:
    print(sorted(model.files), model["w"], model["arr_0"], model["step"])
