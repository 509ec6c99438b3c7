"""Has TensorFlow 1.14 or 2.x save graphs, healthy and not: `saved_graphs.py FOLDER [NAME...]`.

FOLDER/expected.json gets TensorFlow's own counts for each file, and the warnings that it deserves.
"""

import glob
import json
import os
import shutil
import sys

import numpy as np
import tensorflow as tf2
import tensorflow.compat.v1 as tf
from google.protobuf import text_format
from tensorflow.core.protobuf import saved_model_pb2

IS_TF2 = tf2.__version__.startswith("2")
CASES = {}
expected = {}


def note(path, graph_def, warnings):
    ops = {}
    for node in graph_def.node:
        ops[node.op] = ops.get(node.op, 0) + 1
    expected[path] = {
        "nodes": len(graph_def.node),
        "inner": sum(len(each.node_def) for each in graph_def.library.function),
        "bytes": graph_def.ByteSize(),
        "ops": ops,
        "warnings": warnings,
    }


def write_meta(name, warnings):
    note(name + ".meta", tf.train.export_meta_graph(name + ".meta").graph_def, warnings)


def write_graph(name, graph_def, warnings):
    for suffix in (".pb", ".pbtxt"):
        tf.io.write_graph(graph_def, ".", name + suffix, as_text=suffix == ".pbtxt")
        note(name + suffix, graph_def, warnings)


def write_model(name, save, warnings):
    if IS_TF2:
        from tensorflow.python.saved_model import fingerprinting_utils

        fingerprinting_utils.write_fingerprint = lambda folder: None  # It crashes in some builds.
    save(name)
    model = saved_model_pb2.SavedModel()
    with open(name + "/saved_model.pb", "rb") as file:
        model.ParseFromString(file.read())
    shutil.rmtree(name + "/variables")
    note(name, model.meta_graphs[0].graph_def, warnings)
    return model


def case(build):
    CASES[build.__name__] = lambda: build(build.__name__)
    return build


def graph_case(*warnings):
    """Builds in a graph of its own. Each warning is a rule and its turns."""

    def register(build):
        def run():
            with tf.Graph().as_default():
                if build() is None:
                    write_meta(build.__name__, list(warnings))

        CASES[build.__name__] = run

    return register


def dense(x, width, activation=tf.nn.relu):
    with tf.variable_scope(None, "dense"):
        kernel = tf.get_variable("kernel", [int(x.shape[-1]), width])
        return activation(tf.matmul(x, kernel) + tf.get_variable("bias", [width]))


def model(layers=2):
    x = y = tf.placeholder(tf.float32, [None, 4], "x")
    for _ in range(layers):
        y = dense(y, 4)
    return x, y, tf.reduce_mean(tf.square(y - x))


def keras2():
    if not IS_TF2:
        return tf.keras
    import tf_keras

    return tf_keras


def freeze(output):
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        return tf.graph_util.convert_variables_to_constants(sess, sess.graph_def, [output.op.name])


@graph_case()
def scatter():
    table = tf.Variable(tf.zeros([100, 8]), name="table")
    saver = tf.train.Saver()
    with tf.Session() as sess:
        sess.run(table.initializer)
        for step in range(1, 61):
            tf.scatter_nd_update(table, [[step]], np.ones([1, 8], np.float32))
            if step in (20, 60):
                path = saver.save(sess, "./scatter", step, write_state=False)
                meta = tf.MetaGraphDef()
                with open(path + ".meta", "rb") as file:
                    meta.ParseFromString(file.read())
                note(path[2:] + ".meta", meta.graph_def, [["op-in-loop", step]])
    for path in glob.glob("scatter-*.index") + glob.glob("scatter-*.data*"):
        os.remove(path)
    return True


@graph_case()
def chain():
    level = tf.placeholder(tf.float32, [3], "level")
    for _ in range(40):
        level = level * 0.5
    warnings = [["unrolled-loop", 40]]
    graph = tf.get_default_graph()
    write_graph("chain", graph.as_graph_def(), warnings)
    writer = tf.summary.FileWriter("logs")
    writer.add_event(tf.Event(graph_def=graph.as_graph_def().SerializeToString()))
    writer.add_summary(tf.Summary(value=[tf.Summary.Value(tag="loss", simple_value=1)]), 1)
    writer.close()
    os.rename(glob.glob("logs/*")[0], "events.out.tfevents.1")
    os.rmdir("logs")
    note("events.out.tfevents.1", graph.as_graph_def(), warnings)
    return True


@graph_case(["op-in-loop", 12])
def savers():
    model(1)
    for _ in range(12):
        tf.train.Saver()


@graph_case()
def trained():
    tf.train.AdamOptimizer().minimize(model(3)[2])
    tf.global_variables_initializer()
    tf.train.Saver()


@graph_case(["op-in-loop", 1500], ["op-in-loop", 15])
def scatter_and_savers():
    table = tf.Variable(tf.zeros([100, 8]))
    model()
    for step in range(1500):
        tf.scatter_nd_update(table, [[step % 100]], np.ones([1, 8], np.float32))
        if step % 100 == 99:
            tf.train.Saver()


@graph_case(["op-in-loop", 300])
def target_network():
    model(3), model(3)
    weights = tf.trainable_variables()
    for _ in range(50):
        for source, target in zip(weights[:6], weights[6:]):
            tf.assign(target, 0.01 * source + 0.99 * target)


@graph_case(["op-in-loop", 30])
def minimize_per_step():
    loss = model(3)[2]
    for _ in range(30):
        tf.train.GradientDescentOptimizer(0.1).minimize(loss)


@graph_case(["op-in-loop", 200])
def argmax_per_step():
    y = model()[1]
    for _ in range(200):
        tf.argmax(y, 1)


@graph_case(["op-in-loop", 100])
def get_next_per_step():
    iterator = tf.data.make_one_shot_iterator(tf.data.Dataset.range(9).map(lambda n: n * 2))
    for _ in range(100):
        iterator.get_next()


@graph_case(["graph-per-item", 5])
def folds():
    for _ in range(5):
        tf.train.AdamOptimizer().minimize(model(3)[2])
        tf.global_variables_initializer()


@graph_case(["graph-per-item", 40])
def sentences():
    words, mix = tf.get_variable("words", [50, 4]), tf.get_variable("mix", [4, 4])
    for length in np.random.RandomState(0).randint(9, 30, 40):
        state = tf.zeros([1, 4])
        for word in range(length):
            state = tf.tanh(tf.matmul(state, mix) + tf.gather(words, [word]))
        tf.reduce_sum(state)


@graph_case(["unrolled-loop", 50])
def unrolled_rnn():
    mix = tf.get_variable("mix", [4, 4])
    state = tf.zeros([1, 4])
    for row in [tf.placeholder(tf.float32, [1, 4]) for _ in range(50)]:
        state = tf.tanh(tf.matmul(state, mix) + row)
    tf.train.AdamOptimizer().minimize(tf.reduce_sum(state))


@graph_case(["unrolled-loop", 64])
def side_by_side():
    x = tf.placeholder(tf.float32, [64, 4])
    tf.stack([tf.reduce_sum(x[i] * x) for i in range(64)])


@graph_case(["large-constant", 1])
def embedding():
    tf.Variable(np.ones([3000, 100], np.float32), name="embedding")


@graph_case(["dataset-chain", 120])
def concatenated():
    rows = tf.data.Dataset.from_tensors(0)
    for i in range(120):
        rows = rows.concatenate(tf.data.Dataset.from_tensors(i))


@graph_case()
def per_variable():
    loss = model(40)[2]
    weights = tf.trainable_variables()
    loss += sum(tf.nn.l2_loss(each) for each in weights)
    gradients = [tf.clip_by_norm(each, 1.0) for each in tf.gradients(loss, weights)]
    gradients = tf.clip_by_global_norm(gradients, 5.0)[0]
    tf.train.AdamOptimizer().apply_gradients(zip(gradients, weights))
    tf.train.ExponentialMovingAverage(0.9).apply(weights)
    for each in weights:
        tf.summary.histogram(each.op.name, each)
    [each.assign(tf.placeholder(tf.float32, each.shape)) for each in weights]
    [tf.is_variable_initialized(each) for each in weights]
    [each.assign(tf.zeros_like(each)) for each in weights]
    tf.report_uninitialized_variables()
    tf.summary.merge_all(), tf.train.Saver(), tf.train.Saver(sharded=True)


@graph_case()
def weights_first():
    weights = [tf.Variable(tf.random_normal([4, 4])) for _ in range(60)]
    x = tf.placeholder(tf.float32, [None, 4])
    for each in weights:
        x += tf.nn.relu(tf.matmul(x, each))
    heads = tf.concat([dense(x, 2) for _ in range(24)], 1)
    tf.train.MomentumOptimizer(0.1, 0.9).minimize(tf.reduce_sum(heads))


@graph_case()
def features():
    names = [f"C{i}" for i in range(40)]
    spec = {name: tf.io.FixedLenFeature([], tf.string, "") for name in names}
    parsed = tf.io.parse_example(tf.placeholder(tf.string, [None]), spec)
    ids = [tf.strings.to_hash_bucket_fast(parsed[name], 10) for name in names]
    ids += [tf.cast(tf.placeholder(tf.int32, [None]), tf.int64) for _ in names]
    x = tf.concat([tf.one_hot(each, 10) for each in ids], 1)
    x = tf.while_loop(lambda i, x: i < 9, lambda i, x: (i + 1, x * 2), [0, x])[1]
    tf.train.AdagradOptimizer(0.1).minimize(tf.reduce_sum(dense(x, 2)))


@graph_case()
def odd_types():
    for dtype in (tf.complex128, tf.bfloat16, tf.float16, tf.uint8, tf.bool, tf.int64, tf.float64):
        tf.constant(np.ones([1]).astype(dtype.as_numpy_dtype), dtype, [3])
    tf.constant([(-1,), (2,)], tf.qint8), tf.constant(-7), tf.constant([b"\xff\n'\"", "é".encode()])
    tf.linalg.svd(tf.constant([[np.inf, np.nan], [0, -1e-30]])), tf.constant([], tf.float32)
    tf.data.Dataset.range(3).map(lambda n: tf.cond(n > 1, lambda: n, lambda: -n)).batch(2)
    write_graph("odd_types", tf.get_default_graph().as_graph_def(add_shapes=True), [])
    meta = tf.train.export_meta_graph("odd_types.meta.txt", as_text=True)
    note("odd_types.meta.txt", meta.graph_def, [])
    return True


@graph_case()
def resnet():
    keras = keras2()
    network = keras.applications.ResNet50(weights=None, input_shape=(32, 32, 3), classes=4)
    tf.train.AdamOptimizer().minimize(tf.reduce_sum(network.output))
    tf.train.Saver()


@graph_case()
def frozen():
    x = tf.placeholder(tf.float32, [None, 200])
    for width in [200] + [8] * 40:
        x = dense(x, width)
    write_graph("frozen", freeze(x), [])
    return True


@graph_case()
def frozen_mobilenet():
    keras = keras2()
    network = keras.applications.MobileNetV2((32, 32, 3), 0.35, weights=None, classes=4)
    graph_def = freeze(network.output)
    tf.io.write_graph(graph_def, ".", "mobilenet.pb", as_text=False)
    note("mobilenet.pb", graph_def, [])
    return True


@case
def retraced(name):
    module = tf2.Module()
    module.scale = tf2.Variable(2.0)
    module.step = tf2.function(lambda x, n: x * module.scale + n)
    for n in range(8):
        module.step(tf2.ones([2]), n)
    saved = write_model(name, lambda path: tf2.saved_model.save(module, path), [["retracing", 8]])
    with open(name + ".pbtxt", "w") as file:
        file.write(text_format.MessageToString(saved))
    expected[name + ".pbtxt"] = expected[name]


@case
def keras_unrolled(name):
    keras = keras2()
    layers = [keras.Input((40, 3)), keras.layers.SimpleRNN(4, unroll=True)]
    write_model(name, keras.Sequential(layers).save, [["unrolled-loop", 40]])


@case
def keras2_model(name):
    keras = keras2()
    x = first = keras.Input((6, 8))
    for _ in range(10):
        x = keras.layers.LayerNormalization()(x + keras.layers.MultiHeadAttention(2, 4)(x, x))
        x = keras.layers.Dropout(0.1)(keras.layers.Dense(8, "gelu")(x))
    network = keras.Model(first, keras.layers.Bidirectional(keras.layers.LSTM(4))(x))
    network.compile("adam", "mse")
    network.fit(np.ones([2, 6, 8]), np.ones([2, 8]), verbose=0)
    write_model(name, network.save, [])
    step = network.train_function.get_concrete_function(
        iter(tf2.data.Dataset.from_tensors((tf2.ones([2, 6, 8]), tf2.ones([2, 8]))))
    )
    write_graph("keras2_step", step.graph.as_graph_def(), [])


@case
def keras3_model(name):
    import keras

    network = keras.applications.MobileNetV2((32, 32, 3), 0.35, weights=None, classes=4)
    write_model(name, network.export, [])


if __name__ == "__main__":
    os.makedirs(sys.argv[1], exist_ok=True)
    os.chdir(sys.argv[1])
    only_in_tf2 = ["retraced", "keras_unrolled", "keras2_model", "keras3_model"]
    for chosen in sys.argv[2:] or [each for each in CASES if IS_TF2 or each not in only_in_tf2]:
        CASES[chosen]()
    with open("expected.json", "w") as out:
        json.dump(expected, out, indent=2, sort_keys=True)
