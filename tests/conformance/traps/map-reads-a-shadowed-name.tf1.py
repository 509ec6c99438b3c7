import sys
import tensorflow as tf

w = tf.ones([2], tf.float64 if "wide" in sys.argv else tf.float32)
def scaled(k):
    return w * k
def main():
    w = tf.ones([2], tf.float32)
    return tf.add_n(list(map(scaled, range(300)))), w
print(tf.Session().run(main()))
# args: wide
# must be fixed
