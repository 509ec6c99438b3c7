import tensorflow as tf

@tf.function
def power(a, b):
    return a ** b

square = power.get_concrete_function(a=tf.TensorSpec(None, tf.float32), b=2)
print(square)
print(square(tf.constant(10.0)), square(a=tf.constant([3.0])), square(tf.constant(2.0), 2))
print(square.structured_input_signature, square.structured_outputs)
print(power(tf.constant([[2.0]]), 2), power.experimental_get_tracing_count())
for bad in [lambda: square(tf.constant(10.0), b=3), lambda: square(tf.constant("a"))]:
    try:
        bad()
    except (TypeError, tf.errors.InvalidArgumentError):
        print("refused")
tf.config.run_functions_eagerly(True)
print(power(tf.constant(2), 5), power.experimental_get_tracing_count())
