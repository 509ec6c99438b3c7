import argparse
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--classes", type=int, default=3)
p.add_argument("--finetune", type=int, default=100)
a = p.parse_args()
head = tf.ones([3, 3])
@tf.function
def f(x, epoch):
    y = tf.reduce_sum(x)
    if epoch >= a.finetune:
        y = y + tf.reduce_sum(tf.matmul(x, head))
    return y
for e in range(12):
    print(float(f(tf.ones([2, a.classes]), e)))
# args: --classes 4
