import tensorflow as tf

writer = tf.summary.create_file_writer("logs")
for strategy in tf.distribute.get_strategy(), tf.distribute.OneDeviceStrategy("/cpu:0"):
    with strategy.scope():
        weight = tf.Variable(2.0)
        print(tf.distribute.has_strategy(), tf.distribute.in_cross_replica_context())

    def step(x):
        return tf.nn.compute_average_loss(x * weight, global_batch_size=4)

    for batch in strategy.experimental_distribute_dataset(tf.data.Dataset.range(6, output_type=tf.float32).batch(4)):
        loss = strategy.reduce(tf.distribute.ReduceOp.SUM, strategy.run(step, args=(batch,)), axis=None)
        with writer.as_default():
            print(loss, strategy.reduce("MEAN", batch, 0), bool(tf.summary.scalar("loss", loss, step=1)))
print(bool(tf.summary.scalar("loss", 1.0, step=1)))
