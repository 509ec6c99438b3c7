import tensorflow as tf


def fresh(stem="block"):
    with tf.variable_scope(None, default_name=stem) as scope:
        return scope.name


with tf.variable_scope("block_2"):
    pass
print([fresh() for _ in range(4)], fresh("a/b"), fresh("a/b"), fresh("a"), fresh("a/b"))

for _ in range(2):
    with tf.variable_scope("outer") as outer:
        print(fresh(), fresh())
        with tf.variable_scope(outer):
            print(fresh(), fresh())
            with tf.variable_scope(outer):
                print(fresh())
            print(fresh())
        print(fresh())

with tf.variable_scope("outer/block"):
    pass
with tf.variable_scope("outer"):
    print(fresh())
