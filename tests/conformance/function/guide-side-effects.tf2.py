import functools
import sys
import tensorflow as tf

class Model(tf.Module):
    def __init__(self):
        self.v = tf.Variable(0)
        self.counter = 0

    @tf.function
    def __call__(self):
        if self.counter == 0:
            with tf.init_scope():
                self.counter += 1
                self.v.assign_add(1)
        return self.v

    @staticmethod
    @tf.function
    def add(a, b=2):
        return a + b

m = Model()
print([m().numpy() for _ in range(3)], Model.add(tf.constant(1)).numpy())

@tf.function
def consume(iterator):
    tf.print("Value:", next(iterator), output_stream=sys.stdout)

iterator = iter([1, 2, 3])
consume(iterator)
consume(iterator)

@tf.function
def leaky(a):
    global leaked
    leaked = a + 1
    return a

leaky(tf.constant(1))
for use in [lambda: leaked.numpy(), lambda: leaked + 1]:
    try:
        use()
    except (AttributeError, TypeError) as error:
        print(type(error).__name__)

@tf.function
def recursive(n):
    if n > 0:
        print("tracing", n)
        return recursive(n - 1)
    return 1

print(recursive(3))

def scaled(x, factor):
    return x * factor

class Settings:
    factor = 2.0

@tf.function
def configured(x, settings):
    return x * settings.factor

settings = Settings()
print(configured(tf.constant(1.0), settings).numpy())
settings.factor = 5.0
print(configured(tf.constant(1.0), settings).numpy(), configured(tf.constant(1.0), Settings()).numpy())
