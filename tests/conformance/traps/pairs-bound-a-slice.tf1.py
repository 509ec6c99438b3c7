import sys
import tensorflow as tf

gap = int(sys.argv[1]) if len(sys.argv) > 1 else 1
p = tf.range(300.0)
d = [p[i:j] * 2 for i in range(200) for j in range(i + 1, i + 1 + gap)]
print(sum(map(len, tf.Session().run(d))))
# args: 2
