import os
import tempfile

import tensorflow as tf

folder = tempfile.mkdtemp()
with tf.Graph().as_default(), tf.Session() as sess:
    x = tf.placeholder(tf.float32, [None], name="x")
    w = tf.get_variable("w", initializer=1.0, use_resource=False)
    b = tf.get_variable("b", initializer=0.0, use_resource=True)
    loss = tf.reduce_mean(tf.square(w * x + b - 3 * x), name="loss")
    step = tf.train.AdamOptimizer(0.1).minimize(loss, tf.train.get_or_create_global_step())
    tf.add_to_collection("loss", loss)
    tf.add_to_collection("sizes", 7)
    saver = tf.train.Saver(max_to_keep=2)
    sess.run(tf.global_variables_initializer())
    for i in range(3):
        sess.run(step, {x: [1, 2]})
        path = saver.save(sess, folder + "/model", global_step=i)
    tf.constant(1, name="too_late")
    print(sess.run(loss, {x: [1, 2]}))
print(sorted(name for name in os.listdir(folder) if name.endswith(".meta")))

with tf.Graph().as_default() as graph, tf.Session() as sess:
    restorer = tf.train.import_meta_graph(path + ".meta", clear_devices=True)
    restorer.restore(sess, tf.train.latest_checkpoint(folder))
    print([(each.name, each.shape.as_list()) for each in tf.trainable_variables()])
    print(tf.get_collection("sizes"), "too_late" in [op.name for op in graph.get_operations()])
    (loss,) = tf.get_collection("loss")
    print(sess.run(loss, {"x:0": [1, 2]}))
    sess.run(tf.get_collection("train_op"), {"x:0": [1, 2]})
    print(sess.run(tf.trainable_variables()), sess.run(tf.train.get_global_step()))
    tf.train.export_meta_graph(folder + "/text.meta", as_text=True)

with tf.Graph().as_default(), tf.Session() as sess:
    tf.train.import_meta_graph(folder + "/text.meta", import_scope="old")
    sess.run(tf.global_variables_initializer())
    print(sess.run("old/loss:0", {"old/x:0": [1, 2]}), tf.global_variables()[0].name)
