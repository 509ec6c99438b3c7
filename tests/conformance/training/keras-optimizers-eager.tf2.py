import tensorflow as tf

schedule = tf.keras.optimizers.schedules.ExponentialDecay(0.1, 5, 0.5)
for optimizer in [tf.optimizers.SGD(0.1), tf.optimizers.SGD(0.05, momentum=0.9, nesterov=True), tf.optimizers.SGD(schedule),
                  tf.keras.optimizers.Adam(learning_rate=0.1), tf.optimizers.Adam(0.1, amsgrad=True, clipnorm=1.0),
                  tf.optimizers.AdamW(0.1), tf.optimizers.RMSprop(0.1, momentum=0.5, centered=True), tf.optimizers.Adagrad(0.5)]:
    w = tf.Variable([1.0, -2.0])
    for _ in range(10):
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum((w - 3.0) ** 2)
        optimizer.apply_gradients(zip(tape.gradient(loss, [w]), [w]))
    print(w.numpy(), optimizer.iterations.numpy(), float(optimizer.learning_rate))
