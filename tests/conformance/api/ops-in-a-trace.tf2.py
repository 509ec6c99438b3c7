import tensorflow as tf, numpy as np


@tf.function
def f(x, n):
    a = tf.ones_like(x) + tf.zeros_like(x) + tf.ones_like(n, tf.float32)[0] + tf.transpose(1.0)
    b = tf.nn.softmax(a) @ tf.transpose(a) + tf.reduce_sum(tf.nn.dropout(a, 0.0))
    c = (
        tf.nn.max_pool(tf.reshape(a, [1, 2, 2, 1]), 2, 2, "VALID")
        + tf.nn.avg_pool(tf.reshape(a, [1, 2, 2, 1]), 2, 2, "VALID")
        + tf.nn.conv2d(tf.reshape(a, [1, 2, 2, 1]), tf.ones([2, 2, 1, 1]), 1, "VALID")
    )
    d = tf.image.resize(tf.reshape(a, [2, 2, 1]), [3, 3])
    v.assign_add(tf.reduce_mean(x))
    v.assign(v * 2)
    return (
        b,
        c,
        d[0],
        tf.gather(w, n),
        w[0] * v,
        tf.nn.embedding_lookup(w, n),
        tf.where(x == 1, x, 0.0),
        tf.norm(w),
        tf.linspace(0.0, 1.0, 3),
        tf.reduce_sum(w),
        tf.cast(w, tf.float32) + 1,
        tf.shape(w),
        tf.stack([v, v]),
        tf.clip_by_norm(x, 1.0),
        tf.nn.silu(x),
        tf.nn.gelu(x),
        tf.matmul(x, x, transpose_b=True),
    )


v = tf.Variable(1.0)
w = tf.Variable([1.0, 2.0, 3.0])
g = f.get_concrete_function(tf.ones([2, 2]), tf.constant([0, 1]))
for o in g.graph.get_operations():
    print(o.name, o.type)
print([t.numpy() for t in f(tf.ones([2, 2]), tf.constant([0, 1]))])
x = tf.constant([1, 2, 3])
print(
    f"{x} {v.numpy():.2f} {w}",
    "%d %.2f" % (x[0], w[1]),
    round(float(v), 2),
    max(x),
    list(x.shape),
    sum(x),
    x.numpy().tolist(),
    np.array([x, x]),
    np.mean([v, v]),
    2 in x,
    w[1] > 1,
    abs(w),
    x.shape == (3,),
    x.shape == [3],
    np.allclose(w, [1, 2, 3]),
    v * np.float64(2),
    tf.size(x).numpy(),
)
print(
    tf.constant([1.0, 2]) ** 2,
    tf.equal(x, 1),
    tf.constant(True) & True,
    tf.range(1, 2, 0.5),
    tf.zeros((1,), dtype=np.int32),
    tf.convert_to_tensor([v, 1.0]),
    type(x),
    tf.is_tensor(x),
    tf.cast(x, float),
    len(w.shape),
)
