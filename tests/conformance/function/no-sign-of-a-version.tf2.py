import tensorflow as tf

print("before any tensor")
print(tf.constant(1) + 2)
w = tf.Variable([1.0, 2.0])
for _ in range(3):
    print(w * 2, f"{tf.reduce_sum(w)}")
print(w)
