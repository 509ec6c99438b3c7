import sys
import tensorflow as tf
class Scaler:
    def __init__(self, gain):
        self.gain = gain
    def apply(self, x):
        return tf.function(lambda v: v * self.gain)(x)
class Shifted(Scaler):
    def __init__(self):
        self.gain = 7.0
scaler = Scaler(2.0)
for i in range(14):
    y = scaler.apply(tf.constant(1.0))
print((Shifted() if "shifted" in sys.argv else scaler).apply(y).numpy())
# args: shifted
