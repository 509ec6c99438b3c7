"""Ragged tensors. Their values go through the usual ops, and so have gradients."""
