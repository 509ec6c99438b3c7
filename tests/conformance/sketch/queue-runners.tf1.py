import tensorflow as tf
import reader
q = tf.train.string_input_producer(["a.tfrecords"])
_, rec = tf.TFRecordReader().read(q)
f = tf.parse_single_example(rec, {"x": tf.FixedLenFeature([], tf.string)})
imgs = tf.train.shuffle_batch([tf.decode_raw(f["x"], tf.uint8)], 32, 1000, 10)
loss = reader.loss(imgs)
train = tf.train.AdamOptimizer().minimize(loss)
merged = tf.summary.merge_all()
with tf.Session() as sess:
    coord = tf.train.Coordinator()
    threads = tf.train.start_queue_runners(sess, coord)
    w = tf.summary.FileWriter("l", sess.graph)
    step = 0
    while not coord.should_stop():
        opts = tf.RunOptions(trace_level=tf.RunOptions.FULL_TRACE); md = tf.RunMetadata()
        _, s = sess.run([train, merged], options=opts, run_metadata=md)
        summary = tf.Summary(value=[tf.Summary.Value(tag="x", simple_value=1.0)])
        summary.value.add(tag="y", simple_value=2)
        ex = tf.train.Example(features=tf.train.Features(feature={"a": tf.train.Feature(int64_list=tf.train.Int64List(value=[1]))}))
        w.add_summary(summary, step)
        tf.logging.info("step %d", step)
        name = tf.compat.as_bytes("x")
        tf.gfile.MakeDirs("out"); tf.io.gfile.makedirs("o")
        t = sess.graph.get_tensor_by_name("x:0")
        tf.keras.utils.to_categorical([1], 3)
        tf.keras.preprocessing.sequence.pad_sequences([[1]])
        tf.contrib.util.make_tensor_proto(1)
        step += 1
