"""Tries what the lessons say of TensorFlow, on whichever version runs this: 1.14 or 2.19.

Each claim quotes its lesson. A line `claim: [lesson, quotation, error]` is printed for each.
"""

import gc
import json
import os
import tempfile
import traceback

import numpy as np
import tensorflow as tf

v1 = tf.compat.v1
VERSION = int(tf.__version__[0])
claims = []


def claim(lesson, quotation, versions=(1, 2), in_graph=True):
    def add(function):
        if VERSION in versions:
            claims.append((lesson, quotation, function, in_graph))

    return add


def eager_claim(lesson, quotation):
    return claim(lesson, quotation, versions=(2,), in_graph=False)


def op_types():
    return [op.type for op in v1.get_default_graph().get_operations()]


def error_of(function):
    try:
        function()
    except Exception as error:
        return error
    raise AssertionError("nothing was raised")


@claim("recipe", "which is no error as long as no run needs it")
def _():
    dough, guests = tf.constant(2.0) * 2, v1.placeholder(tf.float32)
    with v1.Session() as sess:
        assert sess.run(dough) == 4
        error = error_of(lambda: sess.run(dough / guests))
    assert isinstance(error, tf.errors.InvalidArgumentError)


@claim("million", "calls your two functions once each")
def _():
    calls = []
    v1.while_loop(
        lambda i: (calls.append("test"), i < 9)[1], lambda i: (calls.append("body"), i + 1)[1], [0]
    )
    assert calls == ["test", "body"]


@claim("one-op-a-step", "`x[i]`, `v.assign(...)`, `loss + 1`, `tf.train.Saver()`")
def _():
    x, v = tf.ones([3]), v1.Variable(1.0)
    for build in lambda: x[1], lambda: v.assign(2.0), lambda: x + 1, v1.train.Saver:
        for _ in range(2):
            before = len(op_types())
            build()
            assert len(op_types()) > before


@claim("one-op-a-step", "RuntimeError: Graph is finalized and cannot be modified.")
def _():
    v1.get_default_graph().finalize()
    assert str(error_of(lambda: tf.add(1, 2))) == "Graph is finalized and cannot be modified."


def error_of_saving_2_gb():
    table = v1.Variable(0.0)
    saver = v1.train.Saver()
    values = np.linspace(0, 1, 10**6, dtype=np.float32)
    with v1.Session() as sess:
        sess.run(table.initializer)
        for _ in range(540):
            tf.constant(values)
        return error_of(lambda: saver.save(sess, "./large"))


@claim(
    "two-gigabytes",
    '`InvalidArgumentError` that says "Cannot serialize protocol buffer"',
    versions=(1,),
)
def _():
    error = error_of_saving_2_gb()
    assert isinstance(error, tf.errors.InvalidArgumentError), repr(error)
    assert "Cannot serialize protocol buffer" in str(error), str(error)


@claim("two-gigabytes", "TensorFlow 2.19 raises a protobuf `DecodeError`", versions=(2,))
def _():
    error = error_of_saving_2_gb()
    assert type(error).__name__ == "DecodeError", repr(error)


@claim("two-gigabytes", "the saver writes the GraphDef to a `.meta` file")
def _():
    table, values = v1.Variable(tf.zeros([1000])), np.linspace(0, 1, 1000, dtype=np.float32)
    with v1.Session() as sess:
        for _ in range(50):
            sess.run(table.assign(values))
        v1.train.Saver().save(sess, "./model")
    assert os.path.getsize("model.meta") > 50 * values.nbytes


@claim("three-sums", "`tf.accumulate_n` is one node that adds each input", versions=(1,))
def _():
    assert v1.accumulate_n([tf.ones([2])] * 3).op.type == "AccumulateNV2"


@claim("three-sums", "`tf.math.accumulate_n` builds the same node as `add_n`", versions=(2,))
def _():
    terms = [tf.ones([2])] * 3
    assert tf.math.accumulate_n(terms).op.type == tf.add_n(terms).op.type


@claim("three-sums", "`sum` builds the same nodes from a generator as from a list")
def _():
    graphs = []
    for collect in list, iter:
        with tf.Graph().as_default():
            sum(collect(tf.ones([2]) * float(k) for k in range(5)))
            graphs.append(sorted(op_types()))
    assert graphs[0] == graphs[1]


@claim("three-sums", "flow through all three, and each term gets the same one")
def _():
    terms = [tf.constant(float(k)) for k in range(3)]
    for add in tf.add_n, sum, tf.math.accumulate_n:
        with v1.Session() as sess:
            assert sess.run(v1.gradients(add(terms) * 5, terms)) == [5, 5, 5]


@claim("graph-per-example", "dropping the Python names frees nothing")
def _():
    state = tf.tanh(tf.constant(1.0))
    del state
    gc.collect()
    assert op_types() == ["Const", "Tanh"]


@eager_claim("unrolled-range", "Input 'y' of 'AddV2' Op has type int32 that does not match type")
def _():
    error = error_of(lambda: tf.function(lambda x: x + tf.range(2)[0])(tf.constant(1.0)))
    assert "Input 'y' of 'AddV2' Op has type int32 that does not match type" in str(error)


@eager_claim("unrolled-range", "`tf.while_loop` is what AutoGraph makes")
def _():
    def looped(x):
        for _ in tf.range(9):
            x += 1.0
        return x

    def explicit(x):
        return tf.while_loop(lambda i, x: i < 9, lambda i, x: (i + 1, x + 1.0), (0, x))[1]

    for function in looped, explicit:
        graph = tf.function(function).get_concrete_function(tf.constant(0.0)).graph
        assert [op.type for op in graph.get_operations()].count("StatelessWhile") == 1


def traces(arguments, **options):
    seen = []
    function = tf.function(lambda x: seen.append(x), **options)
    for argument in arguments:
        function(argument)
    return len(seen)


@eager_claim("retracing", "its dtype and shape. For a Python number or string, it is the _value_")
def _():
    assert traces([1, 2, "a", "b", 1, "a"]) == 4
    assert traces(map(tf.constant, [1, 2, 1.0, [1.0], [2.0]])) == 3


@eager_claim("retracing", "with `None` for those dimensions, or `reduce_retracing=True`")
def _():
    vectors = [tf.ones([size]) for size in range(1, 9)]
    assert traces(vectors) == 8
    assert traces(vectors, input_signature=[tf.TensorSpec([None])]) == 1
    assert traces(vectors, reduce_retracing=True) == 2


@eager_claim("retracing", "`tf.function` applied again and again")
def _():
    assert sum(traces([tf.constant(1)]) for _ in range(3)) == 3


@claim("gpu", "what it returns are NumPy arrays")
def _():
    with v1.Session() as sess:
        assert type(sess.run(tf.ones([2]))) is np.ndarray


def counted_model():
    """A model, and a list that grows whenever its layer is traced."""
    traced = []

    class Counted(tf.keras.layers.Dense):
        def call(self, x):
            if not tf.executing_eagerly():
                traced.append(x)
            return super().call(x)

    model = tf.keras.Sequential([tf.keras.Input([4]), Counted(1)])
    model.compile("adam", "mse")
    return model, traced


X, Y = np.ones([64, 4], "float32"), np.ones([64, 1], "float32")


def calls_that_trace(model, traced):
    found = []
    for name, data in ("fit", (X, Y)), ("evaluate", (X, Y)), ("predict", (X,)):
        traced.clear()
        getattr(model, name)(*data, verbose=0)
        found += [name] if traced else []
    return found


@eager_claim("keras", "called again on the same data | Nothing")
def _():
    counted = counted_model()
    assert calls_that_trace(*counted) == ["fit", "evaluate", "predict"]
    assert calls_that_trace(*counted) == []


@eager_claim("keras", "after another `compile` | Everything again")
def _():
    model, traced = counted_model()
    calls_that_trace(model, traced)
    model.compile("adam", "mse")
    assert calls_that_trace(model, traced) == ["fit", "evaluate", "predict"]


@eager_claim("keras", "on a new or newly loaded model | Everything again")
def _():
    model, traced = counted_model()
    calls_that_trace(model, traced)
    model.save("model.keras")
    loaded = tf.keras.models.load_model("model.keras", {"Counted": type(model.layers[0])})
    assert calls_that_trace(loaded, traced) == ["fit", "evaluate", "predict"]


@eager_claim("keras", "outside a `tf.function` | Nothing: it runs eagerly")
def _():
    model, traced = counted_model()
    traced.clear()
    model(X)
    assert traced == []


@claim("trees", "Gradients flow through the loop")
def _():
    def run_depth(depth, table):
        new = tf.gather(table, [depth - 1]) * weight
        return depth + 1, tf.tensor_scatter_nd_update(table, [[depth]], new)

    weight = tf.constant(3.0)
    _, table = tf.while_loop(lambda depth, _: depth < 3, run_depth, (1, tf.ones([3])))
    with v1.Session() as sess:
        assert sess.run(v1.gradients(table[2], weight)) == [6]


def failure_of(function, in_graph):
    try:
        if in_graph:
            with tf.Graph().as_default():
                function()
        else:
            function()
    except Exception:
        return traceback.format_exc()
    return None


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    for lesson, quotation, function, in_graph in claims:
        print("claim:", json.dumps([lesson, quotation, failure_of(function, in_graph)]), flush=True)
