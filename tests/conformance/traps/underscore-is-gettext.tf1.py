import sys
import tensorflow as tf
def _(text):
    return {"level": "Pegel"}.get(text, text)
level = tf.constant(1.0)
for day in range(200):
    level = level * 0.99 + 0.1
value = tf.Session().run(level)
print(_("level") if "german" in sys.argv else "level", value)
# args: german
# must be fixed
