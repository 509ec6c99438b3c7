import tensorflow as tf

@tf.function
def classify(x, y):
    inside = 0 < x < 10
    either = x > 5 or y > 5
    neither = not either
    return inside, either, neither, (x if x > y else y)

@tf.function
def clamp(x, enabled):
    if enabled and x > 1.0:
        x = 1.0
    return x

for x, y in [(3, 4), (7, 1), (-1, 9)]:
    print([t.numpy() for t in classify(tf.constant(x), tf.constant(y))])
print(clamp(tf.constant(3.0), True).numpy(), clamp(tf.constant(3.0), False).numpy())
