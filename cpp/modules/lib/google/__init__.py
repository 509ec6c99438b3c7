"""The namespace of protobuf."""
