import sys
import tensorflow as tf

@tf.function
def fizzbuzz(n):
    for i in tf.range(1, n + 1):
        print("Tracing for loop")
        if i % 15 == 0:
            tf.print("fizzbuzz", output_stream=sys.stdout)
        elif i % 3 == 0:
            tf.print("fizz", output_stream=sys.stdout)
        elif i % 5 == 0:
            tf.print("buzz", output_stream=sys.stdout)
        else:
            tf.print(i, output_stream=sys.stdout)

fizzbuzz(tf.constant(5))
fizzbuzz(tf.constant(16))
