import tensorflow as tf

tf.random.set_seed(3)
logits = tf.math.log([[0.2, 0.3, 0.5], [0.6, 0.0, 0.4], [0.1, 0.8, 0.1]])
for samples in 1, 4, 7:
    print(tf.random.categorical(logits, samples).numpy().tolist())
    print(tf.random.categorical(logits, samples, seed=5).numpy().tolist())
    print(tf.random.categorical(tf.cast(logits, tf.float64), samples, seed=6).numpy().tolist())
