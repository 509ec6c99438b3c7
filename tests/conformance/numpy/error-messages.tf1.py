import numpy as np

a = np.arange(6).reshape(2, 3)


def assign(target, key, value):
    target[key] = value


def add_in_place():
    b = a.copy()
    b += 0.5


attempts = [
    lambda: a + np.ones(2), lambda: a[2], lambda: a[0, 0, 0], lambda: a[:, [5]], lambda: a[0.5], lambda: a[np.array([0.5])],
    lambda: a[[True]], lambda: a[[0, 1], [0, 1, 2]], lambda: a.reshape(4), lambda: a.reshape(-1, -1), lambda: a.sum(axis=2),
    lambda: a @ a, lambda: a.dot(a), lambda: bool(a), lambda: len(np.array(1)), lambda: list(np.float32(1)), lambda: np.float32(1)[0],
    lambda: np.array([[1, 2], [3]]), lambda: np.concatenate([a, a[0]]), lambda: np.concatenate([a, a.T]), lambda: np.stack([a, a.T]),
    lambda: np.zeros(-1), lambda: np.max([]), lambda: np.argmax([]), lambda: a ** -1, lambda: np.array([300], np.uint8),
    lambda: a.astype(np.int8) + 200, lambda: assign(a, 0, [1, 2]), lambda: assign(a * 1.0, (0, 0), [1, 2]), lambda: assign(a, (0, 0), np.nan), lambda: np.array(["x"], float),
    lambda: assign(np.broadcast_to(1, 2), 0, 1), lambda: np.split(a, 2, 1), lambda: a.item(), lambda: "{:.2f}".format(a), lambda: hash(a), add_in_place,
    lambda: np.random.randint(3, 3), lambda: np.random.choice(2, 3, replace=False), lambda: np.random.seed(-1),
]
for attempt in attempts:
    try:
        print(attempt())
    except (IndexError, ValueError, TypeError, OverflowError) as error:
        print(error)

np.testing.assert_allclose([1, 2], [1, 2 + 1e-9])
np.testing.assert_array_equal([1, np.nan], [1, np.nan])
np.testing.assert_equal({"a": [1, np.arange(2)]}, {"a": [1, np.arange(2)]})
np.testing.assert_almost_equal(1.00000001, 1)
for check in (np.testing.assert_allclose, np.testing.assert_array_equal, np.testing.assert_array_almost_equal, np.testing.assert_array_less):
    try:
        check([1, 2], [1, 2.5])
    except AssertionError as error:
        print(str(error).split("\n")[1])
