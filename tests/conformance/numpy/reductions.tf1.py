import numpy as np

a = np.arange(24).reshape(2, 3, 4) % 7 - 2
for name in "sum prod max min any all mean std var ptp median count_nonzero".split():
    f = getattr(np, name)
    print(name, f(a), f(a, axis=1).tolist()[0], f(a, axis=(0, -1)), f(a, axis=-1, keepdims=True).shape, f(a.T, axis=0)[0])
print(a.argmax(), a.argmin(1), np.argmax(a, -1, keepdims=True).shape, np.argmax([1, np.nan, 5]), np.argmin([1, np.nan, -5]))
print(a.cumsum()[-3:], a[0].cumsum(0), np.cumprod([1.5, 2, 3]), np.cumsum([True, True]), a.astype(np.uint8).sum().dtype)
print(np.sum([]), np.prod([]), np.max([], initial=-1), np.zeros((0, 2)).sum(0), a.sum(where=a > 0), a.mean(where=a > 0), np.sum(3), np.mean(2))
print(a.std(ddof=1), a.sum(dtype=np.float32).dtype, np.mean([True, False]), np.mean([np.float32(1), np.float32(2)]).dtype, np.float16([1, 2]).mean())
print(np.average([1, 2, 3], weights=[3, 2, 1]), np.average(a[0], axis=0, weights=[1, 2, 3]), np.average([1, 2], returned=True))
print(np.percentile(a, 30), np.percentile(a[0], [25, 75], axis=1), np.quantile([1, 2, 4, 8], 0.5, method="lower"), np.quantile(np.float32([1, 2]), 0.3).dtype)
holes = np.array([[1, np.nan, 3], [4, 6, np.nan]])
for name in "nansum nanprod nanmax nanmin nanmean nanstd nanvar nanmedian nanargmax nanargmin max median".split():
    print(name, getattr(np, name)(holes), getattr(np, name)(holes, axis=0))
print(np.bincount([0, 1, 1, 4], minlength=6), np.bincount([0, 1, 1], weights=[0.5, 1, 2]), np.digitize([0.5, 2, 9], [1, 2, 3]))
print(np.histogram([1, 2, 2, 3, 10], 3), np.histogram([1, 2, 2, 3], [0, 2, 3], density=True))
print(np.cov(a[0]), np.cov([1, 2, 4]), np.corrcoef([1, 2, 4], [1, 3, 2]))
print(np.diff([1, 4, 9, 16], 2), np.diff(a[0], axis=0), np.gradient([1, 4, 9, 16], 0.5), np.gradient([1, 4, 9], [0, 1, 3]), np.trapezoid([1, 2, 4], dx=2))
print(np.interp([-1, 0.5, 2, 9], [0, 1, 2], [10, 20, 0]), np.polyval([1, 0, -1], [2, 3]), np.polyfit([0, 1, 2, 3], [1, 3, 5, 8], 1), np.poly1d([2, 1])(3))
for mode in ("full", "same", "valid"):
    print(np.convolve([1, 2, 3, 4, 5], [1, 0.5], mode), np.correlate([1, 2, 3, 4, 5], [1, 0, 2, 3], mode), np.correlate([1, 2], [1, 5, 2], mode))
