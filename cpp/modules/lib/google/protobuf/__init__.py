"""As much of protobuf as reading and writing a graph needs."""
