import tempfile

import numpy as np
import tensorflow as tf
from google.protobuf import text_format

with tf.Graph().as_default(), tf.Session() as sess:
    x = tf.placeholder(tf.float32, [None, 2], name="x")
    training = tf.placeholder_with_default(False, [], name="training")
    w = tf.Variable(np.array([[1.0, 2.0], [3.0, -4.0]], np.float32), name="w", use_resource=False)
    b = tf.Variable(tf.fill([2], 0.5), name="b", use_resource=True)
    hidden = tf.nn.relu(tf.matmul(x, w) + b)
    hidden = tf.cond(training, lambda: hidden * 0.0, lambda: hidden + 1.0)
    turns, total = tf.while_loop(lambda i, t: i < 3, lambda i, t: (i + 1, t * hidden), [0, hidden])
    tf.concat([total, x * tf.cast(turns, tf.float32)], 1, name="y")
    tf.assign(w, w * 2)
    sess.run(tf.global_variables_initializer())
    frozen = tf.graph_util.convert_variables_to_constants(sess, sess.graph_def, ["y"])

print(sorted({node.op for node in frozen.node}))
print([tf.make_ndarray(node.attr["value"].tensor) for node in frozen.node if node.name == "w"])
folder = tempfile.mkdtemp()
tf.train.write_graph(frozen, folder, "frozen.pb", as_text=False)
tf.train.write_graph(frozen, folder, "frozen.pbtxt")

binary, text = tf.GraphDef(), tf.GraphDef()
with tf.gfile.GFile(folder + "/frozen.pb", "rb") as file:
    binary.ParseFromString(file.read())
with open(folder + "/frozen.pbtxt") as file:
    text_format.Merge(file.read(), text)
print(len(binary.node), binary == text)

with tf.Graph().as_default(), tf.Session() as sess:
    tf.import_graph_def(binary, name="")
    print(sess.run("y:0", {"x:0": [[1, 1]]}))
    print(sess.run("y:0", {"x:0": [[1, 1]], "training:0": True}))
    (y,) = tf.import_graph_def(text, {"x:0": tf.constant([[2.0, 0.0]])}, ["y:0"], "again")
    print(y.name, sess.run(y))
