import numpy as np
import tensorflow as tf

@tf.function
def roughness(points, weights):
    result = []
    for i in range(len(points) - 1):
        step = points[i + 1] - points[i]
        total = 0.0
        for k in range(3):
            total += weights[k] * tf.abs(step[0]) * (k + i)
        result.append(total + sum([step[1] * weights[j] for j in range(3)]))
    return tf.stack(result)

points = tf.constant(np.sin(np.arange(48)).reshape(24, 2), tf.float32)
print(roughness(points, tf.constant([0.5, 1.0, 2.0])).numpy().sum())
