"""Graphs as files: their messages, and importing, freezing and exporting them."""
