import numpy as np

# Seeded random views, keys, axes and dtypes. Each round folds its results into one checksum.
rng = np.random.RandomState(3)
DTYPES = [bool, np.int8, np.uint8, np.int32, np.int64, np.uint64, np.float16, np.float32, np.float64]


def pick(options):
    return options[rng.randint(len(options))]


def random_view():
    shape = rng.randint(1, 5, rng.randint(1, 5))
    array = rng.randint(0, 4, shape).astype(pick(DTYPES))
    array = array.transpose(rng.permutation(array.ndim))
    return array[tuple(slice(None, None, pick([1, 1, -1, 2])) for _ in shape)]


def random_key(shape):
    key = []
    for length in shape[: rng.randint(1, len(shape) + 1)]:
        key.append(pick([
            rng.randint(-length, length),
            slice(rng.randint(-5, 5), pick([None, rng.randint(-5, 5)]), pick([None, -1, 2])),
            slice(None),
            rng.randint(-length, length, pick([(2,), (1, 2), (3, 1)])),
            rng.rand(length) < 0.6,
        ]))
    if rng.rand() < 0.4:
        key.insert(rng.randint(len(key) + 1), pick([None, Ellipsis]))
    return tuple(key)


def assigned(a):
    key = random_key(a.shape)
    a[key] = 7
    return a


def folded(a):
    axes = tuple(rng.permutation(a.ndim)[: rng.randint(a.ndim + 1)].tolist())
    return pick([np.sum, np.max, np.min, np.any, np.all])(a, axis=axes, keepdims=pick([False, True]))


def along_axis(a):
    return pick([np.cumsum, np.argmax, np.argmin, np.sort, np.flip])(a, axis=rng.randint(a.ndim))


def combined(a):
    other = pick([2, 1.5, True, np.int16(3), np.float32(2), random_view()])
    return pick([np.add, np.multiply, np.maximum, np.less, np.floor_divide, np.remainder, np.logical_and])(a, other)


def reshaped(a):
    result = a.reshape(pick([(-1,), (-1, 1), (2, -1), a.shape[::-1], (a.shape[0], -1)]))
    result[...] += result
    return a


for operation in (lambda a: a[random_key(a.shape)], assigned, folded, along_axis, combined, reshaped):
    checksum = 0
    for _ in range(300):
        try:
            result = np.asarray(operation(random_view()))
            text = "%s %s %s" % (result.dtype, result.shape, result.tolist())
        except (IndexError, ValueError) as error:
            text = type(error).__name__
        for character in text.encode():
            checksum = (checksum * 31 + character) % 1000003
    print(checksum)
