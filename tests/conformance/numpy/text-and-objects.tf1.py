import numpy as np

names = np.array(["setosa", "virginica", "setosa", "b"])
print(names, repr(names), names.dtype, names[1], repr(names[1]), names == "setosa", names.tolist(), names[[3, 0]], names[0].upper())
labels, codes = np.unique(names, return_inverse=True)
print(labels, codes, np.sort(names), names.argmax(), np.where(codes > 0, "yes", "no"), np.isin(names, ["b"]), "b" in names)
names[3] = "a very long name"
print(names, np.append(names, "twelve chars").dtype, np.array([1, "a", 2.5]), np.array(["1.5", "2"]).astype(float), np.arange(2).astype(str))
print(np.array([b"ab", b"c"]), repr(np.array([b"ab"])), np.array(list("abc")).reshape(3, 1), {"b": 1}[np.array(["b"])[0]], np.zeros(2, "U3"))
ragged = np.array([[1, 2], [3]], dtype=object)
print(ragged, ragged.shape, repr(np.array([None, 1.5, "x"], dtype=object)), np.array({"a": 1}).shape, np.array([2**70]) + 1)
memory = np.array([[np.zeros(2), 1, 0.5, True], [np.ones(2), 0, -1.0, False]], dtype=object)
print(memory.shape, np.vstack(memory[:, 0]), memory[:, 2] * 2, memory[:, 1].astype(int), memory[:, 2].sum(), memory[:, 2].mean(), memory[:, 3].any())
print(memory, np.arange(2) == None, np.empty(2, object), np.array([np.eye(2), 1], dtype=object))
