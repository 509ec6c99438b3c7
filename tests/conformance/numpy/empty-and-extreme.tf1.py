# Arrays with no elements, and values at the ends of their types.
import numpy as np

print(np.median(np.zeros((0, 3)), axis=1))
print(np.linalg.inv(np.zeros((0, 2, 2))).shape, np.linalg.det(np.zeros((0, 0))))
print(np.quantile([1, np.inf], 1))
largest = np.uint64(2**64 - 1)
print(largest == 2**64 - 2, largest == 2**64 - 1, largest < 2**64, largest > -(2**70))
print(np.random.default_rng(0).integers(np.array([-(2**63)]), np.array([2**63 - 1])))

for attempt in (
    lambda: np.vectorize(abs)([]),
    lambda: np.apply_along_axis(sum, 0, np.zeros((2, 0))),
):
    try:
        attempt()
    except ValueError as error:
        print(error)
