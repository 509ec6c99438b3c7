import tensorflow as tf
def load():
    gd = tf.GraphDef()
    gd.ParseFromString(tf.gfile.GFile("m.pb", "rb").read())
    tf.import_graph_def(gd, name="")  # bloat
for f in open("list.txt"):
    load()
    with tf.Session() as sess:
        out = sess.run("out:0")
