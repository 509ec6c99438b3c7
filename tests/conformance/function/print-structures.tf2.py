import sys
import tensorflow as tf

x = tf.range(10)
tf.print("tensors:", x, {2: x * 2, 1: [x[0], "text"]}, None, 1.5, output_stream=sys.stdout)
tf.print(x, summarize=-1, output_stream=sys.stdout)
tf.print("a {} b", tf.constant("word"), tf.constant(["p", "q"]), sep="|", end="!\n", output_stream=sys.stdout)
tf.print(tf.Variable([1.0, 2.5]), output_stream=sys.stdout)
print(tf.strings.format("x = {}", x[:3]).numpy())
print(tf.nest.flatten({"b": (1, 2), "a": 3}), tf.nest.map_structure(lambda a, b: a + b, [1, {"k": 2}], [10, {"k": 20}]))
