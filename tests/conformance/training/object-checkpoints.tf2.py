import os
import tempfile

import tensorflow as tf

folder = tempfile.mkdtemp()


class Dense(tf.Module):
    def __init__(self):
        super().__init__()
        self.w = None

    def __call__(self, x):
        if self.w is None:
            self.w = tf.Variable(tf.fill([x.shape[-1], 2], 0.5))
        return x @ self.w


class Net(tf.Module):
    def __init__(self):
        super().__init__()
        self.layers = [Dense(), Dense()]
        self.extras = {"bias": tf.Variable(0.0)}
        self.history = []

    def __call__(self, x):
        return self.layers[1](self.layers[0](x)) + self.extras["bias"]


def names(paths):
    return [os.path.basename(path) for path in paths]


def train(steps, wrap):
    net, opt = Net(), tf.keras.optimizers.Adam(0.1)
    ckpt = tf.train.Checkpoint(step=tf.Variable(0), optimizer=opt, net=net)
    manager = tf.train.CheckpointManager(ckpt, folder + "/run", max_to_keep=2)
    status = ckpt.restore(manager.latest_checkpoint)
    print("from", int(ckpt.step), names(manager.checkpoints))
    forward = wrap(net.__call__)
    for _ in range(steps):
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(forward(tf.ones([1, 3])) ** 2)
        weights = net.trainable_variables
        opt.apply_gradients(zip(tape.gradient(loss, weights), weights))
        net.history.append(float(loss))
        ckpt.step.assign_add(1)
        print(names([manager.save()]), float(loss), int(opt.iterations), int(ckpt.save_counter))
    status.expect_partial()
    return manager


train(3, lambda f: f)
train(2, lambda f: f)
manager = train(2, tf.function)
print(names([manager.save(checkpoint_number=100), tf.train.latest_checkpoint(folder + "/run")]))
print(sorted(os.listdir(folder + "/run")))

# An object with two names is found by either, and a cycle is no trouble.
shared = tf.Module()
shared.v, shared.itself = tf.Variable([1, 2]), shared
path = tf.train.Checkpoint(a=shared, b=shared, c=tf.Variable("text")).save(folder + "/two/x")
print(names([path]))
late = tf.train.Checkpoint(b=tf.Module())
status = late.restore(path)
late.b.v = tf.Variable([0, 0])
print(late.b.v.numpy())
status.assert_existing_objects_matched()
try:
    status.assert_consumed()
except AssertionError:
    print("not consumed")
status.expect_partial()

path = tf.train.Checkpoint(v=tf.Variable(3.0)).write(folder + "/plain")
target = tf.train.Checkpoint(v=tf.Variable(0.0))
target.read(path).assert_consumed()
print(float(target.v))

for mistake in (
    lambda: tf.train.Checkpoint(epoch=3),
    lambda: tf.train.Checkpoint(v=tf.Variable([0.0, 0.0])).read(path),
    lambda: tf.train.Checkpoint(v=target.v, w=tf.Variable(0.0)).read(path).assert_consumed(),
    lambda: target.restore(folder + "/missing"),
    lambda: target.restore(None).assert_consumed(),
    lambda: tf.train.CheckpointManager(target, folder, max_to_keep=0),
):
    try:
        mistake()
    except Exception as error:
        print(type(error).__name__)
