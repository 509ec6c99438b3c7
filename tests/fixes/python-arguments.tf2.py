import tensorflow as tf

w = tf.Variable(1.0)

@tf.function
def update(step, rate):
    print("tracing")
    w.assign_sub(rate * w / (step + 1))

for step in range(8):
    update(step, rate=0.5 * 0.9 ** step)
print(w.numpy())
