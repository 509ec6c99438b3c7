import sys
import tensorflow as tf
marks = [55 + 7 * i % 40 for i in range(300)]
if "half-marks" in sys.argv:
    marks = [m + 0.5 for m in marks]
average = tf.constant(70.0)
for m in marks:
    average = 0.9 * average + 0.1 * m
print(tf.Session().run(average))
# args: half-marks
# must be fixed
