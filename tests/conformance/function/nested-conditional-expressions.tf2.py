# AutoGraph converts a conditional expression, but none that is written within it.
import tensorflow as tf

N = 3


def alone(k):
    return 2.0 if k > 1 else 3.0


def called(k):
    return alone(k) if N > 0 else 1.0


def chained(k):
    return 1.0 if N > 5 else (2.0 if k > 1 else 3.0)


def in_a_lambda(k):
    return (lambda j: 2.0 if j > 1 else 3.0)(k) if N > 0 else 1.0


for function in alone, called, chained, in_a_lambda:
    try:
        print(tf.function(function)(tf.constant(2)).numpy())
    except TypeError as error:
        print(type(error).__name__)
