import tensorflow as tf

def build():
	x = tf.placeholder(tf.float32, [None, 2])
	y = x
	for i in range(40):
		y = tf.sin(y) + 0.5 * x

build()
