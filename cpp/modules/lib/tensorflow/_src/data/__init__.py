"""`tf.data`. Each step of a pipeline is one node, whose kernel is in exec/data/."""
