import sys
import tensorflow as tf

def fib(a, b, n):
    if n == 0:
        return a
    return fib(b, a * 0.5 + b * 0.5, n - 1)
print(tf.Session().run(fib(tf.zeros([3, 2] if "wide" in sys.argv else [2]), tf.ones([2]), 300)))
# args: wide
