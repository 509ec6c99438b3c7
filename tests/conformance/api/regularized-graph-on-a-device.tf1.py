import tensorflow as tf, numpy as np, sys, os, time, gc

os.environ["TF_CPP_MIN_LOG_LEVEL"] = "2"


def main(_):
    config = tf.ConfigProto(log_device_placement=False, device_count={"GPU": 0})
    config.gpu_options.allow_growth = True
    g = tf.Graph()
    with g.as_default(), g.device("/cpu:0"), g.name_scope("m"):
        with tf.variable_scope("a", regularizer=tf.nn.l2_loss):
            w = tf.get_variable("w", [2, 2], initializer=tf.random_normal_initializer(seed=1))
            b = tf.get_variable(
                "b", shape=2, initializer=tf.constant_initializer(np.array([1, 2])), trainable=False
            )
            e = tf.get_variable("e", initializer=np.ones((2, 2), np.float32))
        reg = tf.losses.get_regularization_loss()
        init = tf.global_variables_initializer()
        saver = tf.train.Saver(tf.trainable_variables())
    with tf.Session(graph=g, config=config) as sess:
        init.run()
        print(sess.run([reg, b]), w.device, [o.name for o in g.get_operations()][-22:])
        print(saver.save(sess, os.path.join("out", "m.ckpt")))
        print(
            sess.run("a/w:0"),
            g.get_operation_by_name("a/w").type,
            sess.run(g.get_tensor_by_name("a/b/read:0")),
        )
    try:
        sess.run(w)
    except RuntimeError as e:
        print(e)
    print(tf.__version__, tf.test.is_gpu_available())


if __name__ == "__main__":
    main(None)
