import tensorflow as tf
from google.protobuf.message import DecodeError

x = tf.placeholder(tf.int32, [2], name="x")
flag = tf.placeholder(tf.bool, [], name="flag")
first, second = tf.cond(
    flag, lambda: (x, tf.cond(x[0] > 1, lambda: x * 10, lambda: -x)), lambda: (x + 1, x + 2)
)
tf.add(second, tf.constant(5, shape=[2], name="five"), name="y")
whole = tf.get_default_graph().as_graph_def()
part = tf.graph_util.extract_sub_graph(whole, ["y"])
print(len(whole.node), len(part.node))

for node in whole.node:
    if node.name == "y":
        node.op = "Mul"
    if node.name == "five":
        node.attr["value"].CopyFrom(tf.AttrValue(tensor=tf.make_tensor_proto([6, 7])))
        print(node.attr["value"], sorted(node.attr))
added = whole.node.add(name="z", op="Neg", input=["y"])
added.attr["T"].type = 3
for definition, names in (whole, ["y:0", "z:0"]), (part, ["y:0", second.name]):
    with tf.Graph().as_default(), tf.Session() as sess:
        tf.import_graph_def(tf.GraphDef.FromString(definition.SerializeToString()), name="")
        for feed in [2, 3], [1, 3]:
            print([sess.run(names, {"x:0": feed, "flag:0": side}) for side in (True, False)])

try:
    tf.GraphDef().ParseFromString(whole.SerializeToString()[:50])
except DecodeError:
    print("cut")
