import functools
import tensorflow as tf

spec = tf.TensorSpec([], tf.float32)


def attempt(label, function, specs, *args, **kwargs):
    stage = "decorating"
    try:
        traced = tf.function(function, input_signature=specs)
        stage = "calling"
        print(label, float(traced(*args, **kwargs)))
    except (TypeError, ValueError) as error:
        print(label, type(error).__name__, "when", stage)


attempt("too few", lambda x, y: x + y, [spec], 1.0, 2.0)
attempt("too many", lambda x: x, [spec, spec], 1.0)
attempt("none", lambda x: x, [], 1.0)
attempt("default left", lambda x, y=2: x * y, [spec], 3.0)
attempt("default repeated", lambda x, y=2: x * y, [spec], 3.0, 2)
attempt("default changed", lambda x, y=2: x * y, [spec], 3.0, 5)
attempt("default changed by name", lambda x, y=2: x * y, [spec], 3.0, y=5)
attempt("default as a tensor", lambda x, y=2.0: x * y, [spec], 3.0, tf.constant(2.0))
attempt("None changed", lambda x, y=None: x, [spec], 3.0, 1.0)
attempt("list changed", lambda x, y=(1, 2): x * y[0], [spec], 3.0, (2, 2))
attempt("tensor default", lambda x, y=tf.constant(2.0): x * y, [spec], 3.0, tf.constant(4.0))
attempt("tensor default, number", lambda x, y=tf.constant(2.0): x * y, [spec], 3.0, 4.0)
attempt("tensor default, other shape", lambda x, y=tf.constant(2.0): x, [spec], 3.0, tf.ones(2))
attempt("default with a spec", lambda x, y=2.0: x * y, [spec, spec], 3.0)
attempt("keyword only", lambda x, *, y: x * y, [spec], 3.0, y=2.0)
attempt("keyword only, spec", lambda x, *, y: x * y, [spec, spec], 3.0, y=2.0)
attempt("keyword only, default", lambda x, *, y=2.0: x * y, [spec], 3.0)
attempt("keyword only, changed", lambda x, *, y=2.0: x * y, [spec], 3.0, y=4.0)
attempt("keyword only, default and spec", lambda x, *, y=2.0: x * y, [spec, spec], 3.0, y=4.0)
attempt("star", lambda *xs: xs[0] + xs[1], [spec, spec], 1.0, 2.0)
attempt("star, more", lambda *xs: xs[0], [spec], 1.0, 2.0)
attempt("star, fewer", lambda *xs: xs[0], [spec, spec], 1.0)
attempt("star, by name", lambda x, *xs: x, [spec], x=1.0)
attempt("stars", lambda x, **more: x, [spec], 1.0)
attempt("stars, given", lambda x, **more: x, [spec], 1.0, y=2.0)
attempt("partial", functools.partial(lambda k, x: k * x, 2.0), [spec], 4.0)
attempt("partial, too few", functools.partial(lambda k, x, y: k * x, 2.0), [spec], 4.0, 1.0)
attempt("partial by name", functools.partial(lambda x, k: k * x, k=2.0), [spec], 4.0)


class Scale:
    @tf.function(input_signature=[spec])
    def twice(self, x, k=2):
        return x * k

    def plain(self, x, y):
        return x + y

    def __call__(self, x):
        return x + 1


print(float(Scale().twice(4.0)))
attempt("bound", Scale().plain, [spec, spec], 1.0, 2.0)
attempt("bound, too few", Scale().plain, [spec], 1.0, 2.0)
attempt("unbound, too few", Scale.plain, [spec], Scale(), 1.0, 2.0)
attempt("callable", Scale(), [spec], 1.0)
attempt("callable, too many", Scale(), [spec, spec], 1.0)


class Renamed:
    @tf.function(input_signature=[spec])
    def twice(this, x):
        return x * 2
