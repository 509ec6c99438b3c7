import numpy as np
import tensorflow as tf

graph = tf.get_default_graph()
sess = tf.Session()
grid = np.sin(np.arange(6.0) + 1).reshape(2, 3).astype(np.float32)
x = tf.constant(grid, name="x")
p = tf.placeholder(tf.float32, [None, 3], name="p")
n = tf.constant([2, 0, 1], name="n")
v = tf.Variable(grid + 2, name="v")
hot = np.float32([[1, 0, 0], [0, 0, 1]])
image = tf.constant(np.cos(np.arange(32.0)), tf.float32, [1, 4, 4, 2], "image")
kernel = tf.constant(np.sin(np.arange(16.0)), tf.float32, [2, 2, 2, 2], "kernel")
sess.run(v.initializer)
shown = len(graph.get_operations())


def show(result):
    """Prints the nodes made since the last call, and then the result."""
    global shown
    nodes = graph.get_operations()
    for node in nodes[shown:]:
        inputs = [t.op.name.split("/")[-1] for t in node.inputs]
        print(node.name, node.type, *inputs, *["^" + c.name for c in node.control_inputs])
    shown = len(nodes)
    for tensor in result if isinstance(result, (list, tuple)) else [result]:
        print("=", tensor.shape, tensor.dtype.name, np.ravel(sess.run(tensor, {p: grid * 2}))[:6])


show([tf.nn.relu6(v * 3), tf.nn.elu(x), tf.nn.selu(x), tf.nn.leaky_relu(x, 0.1), tf.nn.softsign(x), tf.nn.tanh(p)])
show([tf.nn.softmax(v), tf.nn.log_softmax(p, axis=1), tf.nn.softmax(x, axis=0), tf.nn.softmax(x, -2)])
show([tf.nn.bias_add(p, [1, 2, 3]), tf.nn.xw_plus_b(p, grid.T, [1.0, 2.0]), tf.nn.l2_normalize(p, 1)])
show(tf.nn.moments(p, [0]))
show(tf.nn.batch_normalization(p, x[0], v[0], 1.0, 2.0, 1e-3))
show(tf.nn.softmax_cross_entropy_with_logits(labels=hot, logits=p))
show(tf.nn.softmax_cross_entropy_with_logits_v2(labels=hot, logits=x, name="xent"))
show(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=[0, 2], logits=p))
show(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=[[0, 2]], logits=x[None]))
show(tf.nn.sigmoid_cross_entropy_with_logits(labels=hot, logits=p))
show(tf.nn.weighted_cross_entropy_with_logits(hot, x, 2.0))
show([tf.nn.embedding_lookup(v, [[1], [0]]), tf.nn.embedding_lookup(grid, [1]), tf.nn.in_top_k(p, [0, 1], 1)])
show([tf.nn.dropout(p, keep_prob=1.0), tf.shape(tf.nn.dropout(p, 0.5)), tf.shape(tf.nn.dropout(x, rate=x[1, 0] + 1))])
show([tf.nn.conv2d(image, kernel, [1, 1, 1, 1], "SAME"), tf.nn.conv2d(image, kernel, strides=2, padding="VALID")])
show([tf.nn.max_pool(image, [1, 2, 2, 1], [1, 2, 2, 1], "SAME"), tf.nn.avg_pool(image, 3, 1, "VALID")])
show([tf.nn.max_pool2d(image, 2, 2, "VALID"), tf.nn.avg_pool2d(image, 2, 2, "VALID")])
show([tf.nn.conv1d(image[0], kernel[0], 1, "SAME"), tf.nn.conv2d_transpose(image, kernel, [1, 8, 8, 2], 2)])
show([tf.image.resize_images(image, [2, 3]), tf.image.resize_images(image[0], (4, 4)), tf.image.resize(image, [2, 2], 1)])
show([tf.image.resize_nearest_neighbor(image, [3, 3]), tf.image.convert_image_dtype(np.uint8([51]), tf.float32)])
show([tf.image.flip_left_right(image), tf.image.flip_up_down(image[0]), tf.image.per_image_standardization(image)])
show([tf.image.rgb_to_grayscale(x[None]), tf.nn.lrn(image, 1), tf.nn.depthwise_conv2d(image, kernel, [1] * 4, "SAME")])
