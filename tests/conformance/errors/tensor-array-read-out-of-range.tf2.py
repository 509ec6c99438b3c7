import tensorflow as tf

@tf.function
def fill(n):
    array = tf.TensorArray(tf.int32, size=2)
    for i in tf.range(n):
        array = array.write(i, i)
    return array.stack()

print(fill(tf.constant(2)).numpy())
print(fill(tf.constant(3)).numpy())
