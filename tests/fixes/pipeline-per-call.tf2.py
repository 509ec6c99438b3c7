import tensorflow as tf


def readings(day):
    for hour in range(3):
        yield day + hour * 0.25


def pipeline(day, size=2):
    spec = tf.TensorSpec([], tf.float32)
    return tf.data.Dataset.from_generator(lambda: readings(day), output_signature=spec).batch(size)


total = 0.0
for day in range(20):
    for batch in pipeline(day):
        total += float(tf.reduce_sum(batch * batch))
print("%.3f" % total)
