import numpy as np
import tensorflow as tf

table = tf.Variable(np.arange(8, dtype="float32").reshape(4, 2))


def gradient(ids):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(tf.gather(table, ids)))
    return tape.gradient(loss, table)


def show(label, value):
    kind = "slices" if isinstance(value, tf.IndexedSlices) else "dense"
    print(label, kind, tf.convert_to_tensor(value).numpy().tolist())


grad = gradient([1, 3, 1])
print(grad)
print(grad.shape, grad.dtype.name, tf.is_tensor(grad), hasattr(grad, "numpy"))
show("value", tf.clip_by_value(grad, -5, 5))
show("norm", tf.clip_by_norm(grad, 5.0))
show("global", tf.clip_by_global_norm([grad, None, table], 5.0)[0][0])
show("norms", [tf.linalg.global_norm([grad]), tf.norm(grad), tf.reduce_sum(grad)])
show("negative", -grad)
show("cast", tf.cast(grad, tf.float64))
show("identity", tf.identity(grad))
show("stop_gradient", tf.stop_gradient(grad))
show("nest", tf.nest.map_structure(tf.abs, [-grad], expand_composites=True)[0])
print(len(tf.nest.flatten([grad])), len(tf.nest.flatten([grad, table[0]], expand_composites=True)))
show("scalar_mul", tf.scalar_mul(0.5, grad))
show("square", tf.square(grad))
show("add_n", tf.add_n([grad, grad]))
show("stack", tf.stack([grad, grad])[1])
show("times a tensor", grad * tf.constant(2.0))
show("from a variable", table - grad)
show("zeros_like", tf.zeros_like(grad))
show("assign_add", tf.Variable(table).assign_add(grad))
show("scatter_sub", tf.Variable(table).scatter_sub(grad))
for mistake in lambda: grad * 2, lambda: 0.1 * grad, lambda: grad + grad, lambda: grad[0]:
    try:
        mistake()
    except TypeError:
        print("TypeError")
try:
    tf.convert_to_tensor(tf.IndexedSlices(grad.values, grad.indices))
except ValueError:
    print("ValueError")


@tf.function
def clipped(grads, flag):
    first = grads[0]
    if flag:
        first = tf.clip_by_value(first, -5, 5)
    return {"first": first}


@tf.function
def halved(slices):
    for _ in tf.range(2):
        slices = tf.IndexedSlices(slices.values / 2, slices.indices, slices.dense_shape)
    return slices


for ids in [1, 3, 1], [0, 0, 0], [2, 2]:
    show("function", clipped([gradient(ids)], tf.constant(ids[0] > 0))["first"])
show("loop", halved(grad))

with tf.GradientTape(persistent=True) as outer:
    total = tf.reduce_sum(tf.square(gradient([1, 1]).values))
    rows = tf.gather(table, [2, 2])[:, 0]
show("second order", outer.gradient(total, table))
show("jacobian", outer.jacobian(rows, table, experimental_use_pfor=False)[1])
