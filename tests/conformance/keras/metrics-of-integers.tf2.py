import keras

for metric in keras.metrics.MeanAbsoluteError(), keras.metrics.MeanSquaredError():
    metric.update_state([[0, 1], [0, 0]], [[3, 1], [0, 0]])
    print(metric.result().numpy())
print(keras.losses.mean_absolute_error([[0, 1]], [[3, 1]]).numpy())

for dtype in None, "float32":
    overlap = keras.metrics.MeanIoU(3, dtype=dtype)
    weights = [0.5, 1.5, 2.5, 1.0]
    print(overlap.update_state([0, 0, 1, 1], [0, 1, 1, 1], sample_weight=weights).numpy())
    print(overlap.result().numpy())
