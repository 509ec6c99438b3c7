import functools
import tensorflow as tf

def logged(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        print("calling", function.__name__, args[0])
        return function(*args, **kwargs)
    return wrapper

@tf.function
@logged
def clipped(x, limit=1.0):
    if x > limit:
        x = limit
    return x

class Base:
    @tf.function
    def score(self, x):
        return x + 1

class Derived(Base):
    @tf.function(jit_compile=False)
    def score(self, x):
        return Base().score(x) * 2

@tf.autograph.experimental.do_not_convert
def plain(x):
    return x * 3

print(clipped(tf.constant(3.0)).numpy(), clipped(tf.constant(0.5), limit=1.0).numpy(), clipped.__name__)
print(Derived().score(tf.constant(1)).numpy(), tf.function(lambda x: plain(x) + 1)(tf.constant(2)).numpy())
