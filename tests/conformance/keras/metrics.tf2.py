import numpy as np
from keras import losses, metrics

truth = (np.arange(12).reshape(4, 3) % 4 == 0).astype("float32")
scores = (np.sin(np.arange(12) * 2.1).reshape(4, 3) * 0.45 + 0.5).astype("float32")
weights = np.array([1.0, 0.0, 2.0, 0.5], "float32")
for metric in [
    metrics.AUC(20, "PR"), metrics.Recall([0.3, 0.7]), metrics.Precision(top_k=1), metrics.FalseNegatives(), metrics.PrecisionAtRecall(0.5),
    metrics.SpecificityAtSensitivity(0.3), metrics.F1Score("weighted", 0.4), metrics.R2Score(), metrics.TopKCategoricalAccuracy(2),
    metrics.BinaryAccuracy(), metrics.CosineSimilarity(), metrics.LogCoshError(), metrics.Poisson(), metrics.SquaredHinge(),
]:
    metric.update_state(truth, scores)
    metric.update_state(truth, scores[::-1], weights if "r2" in metric.name or "f1" in metric.name else weights[:, None])
    print(metric.name, np.round(metric.result(), 4))
for loss in [
    losses.BinaryFocalCrossentropy(True), losses.CategoricalFocalCrossentropy(), losses.CategoricalCrossentropy(label_smoothing=0.1),
    losses.KLDivergence(reduction="sum"), losses.CategoricalHinge(), losses.MeanSquaredLogarithmicError(reduction=None), losses.Huber(0.2),
]:
    print(loss.name, np.round(loss(truth, scores, weights), 4))
print(np.round(losses.SparseCategoricalCrossentropy(ignore_class=2)(np.array([0, 2, 1, 2]), scores), 4))
