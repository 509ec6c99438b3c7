"""`keras.ops`: functions that take tensors, arrays, or the symbolic tensors of a model."""
