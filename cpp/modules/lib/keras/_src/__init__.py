"""Keras 3 and Keras 2, as one implementation. `tensorflow._exports.keras` has the public names."""
