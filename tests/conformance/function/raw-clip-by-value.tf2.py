import tensorflow as tf

x = tf.constant([-2.0, 0.0, 0.5, 1.0, 3.0, float("nan")])
for low, high in [(0.0, 1.0), (2.0, 1.0), ([0.0] * 6, [1.0] * 6)]:
    low, high = tf.constant(low), tf.constant(high)
    with tf.GradientTape() as tape:
        tape.watch([x, low, high])
        y = tf.raw_ops.ClipByValue(t=x, clip_value_min=low, clip_value_max=high)
    print(y.numpy(), *[grad.numpy() for grad in tape.gradient(y, [x, low, high])])

print(tf.raw_ops.ClipByValue(t=[-5, 2, 9], clip_value_min=0, clip_value_max=3).numpy())
