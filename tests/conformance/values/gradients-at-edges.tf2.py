import itertools

import numpy as np
import tensorflow as tf

inf, nan = np.inf, np.nan
POINTS = [0.0, 1.0, -1.0, 6.0, inf, -inf, nan]
SEEDS = [0.0, 1.0, inf]


def text(tensor):
    return "None" if tensor is None else " ".join("%.4g" % (x + 0) for x in np.ravel(tensor))


def sweep(name, function, arity, seeds=SEEDS):
    """Every combination of points, under every incoming gradient; and for one input, again."""
    *inputs, seed = map(tf.constant, zip(*itertools.product(*[POINTS] * arity, seeds)))
    with tf.GradientTape() as outer:
        outer.watch(inputs)
        with tf.GradientTape() as tape:
            tape.watch(inputs)
            y = function(*inputs)
        grads = tape.gradient(y, inputs, seed)
    for grad in grads:
        print(name, text(grad))
    if arity == 1 and grads[0] is not None and name != "softsign":
        print(name, "twice", text(outer.gradient(grads[0], inputs[0], seed[::-1])))


for name in """abs sign square sqrt rsqrt reciprocal negative floor round exp expm1 log log1p sin cos
        tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc sigmoid log_sigmoid softplus
        """.split():
    sweep(name, getattr(tf.math, name), 1)
for name in "relu relu6 leaky_relu elu selu softsign gelu".split():
    sweep(name, getattr(tf.nn, name), 1)
sweep("silu", tf.nn.silu, 1, [0.0, 1.0])
sweep("clip", lambda x: tf.clip_by_value(x, 0.0, 1.0), 1)
sweep("raw clip", lambda x: tf.raw_ops.ClipByValue(t=x, clip_value_min=0.0, clip_value_max=1.0), 1)
sweep("squared", lambda x: x**2, 1)
sweep("root", lambda x: x**0.5, 1)
for name in """add subtract multiply divide floormod divide_no_nan multiply_no_nan pow maximum minimum
        squared_difference xlogy xlog1py xdivy atan2""".split():
    sweep(name, getattr(tf.math, name), 2)
sweep("where", lambda x, y: tf.where(x > y, x, y), 2)
sweep("logistic loss", lambda x, y: tf.nn.sigmoid_cross_entropy_with_logits(x, y), 2)
