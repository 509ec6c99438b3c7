import tensorflow as tf

@tf.function
def mandelbrot(c_re, c_im, limit):
    re, im = tf.zeros_like(c_re), tf.zeros_like(c_im)
    counts = tf.zeros_like(c_re, tf.int32)
    step = 0
    while tf.less(step, limit) and tf.reduce_any(re * re + im * im < 4):
        alive = re * re + im * im < 4
        re, im = tf.where(alive, re * re - im * im + c_re, re), tf.where(alive, 2 * re * im + c_im, im)
        counts += tf.cast(alive, tf.int32)
        step += 1
    return counts

@tf.function
def newton(x, tolerance=1e-4):
    guess = x
    while True if isinstance(x, float) else tf.constant(True):
        better = 0.5 * (guess + x / guess)
        if tf.abs(better - guess) < tolerance:
            break
        guess = better
    return guess

@tf.function
def float_steps(stop, step):
    total = tf.constant(0.0, tf.float64)
    for t in tf.range(0.0, stop, step):
        total += tf.cast(t, tf.float64)
    return total

state = tf.Variable(tf.zeros([4]))

@tf.function
def fill(n):
    i = tf.constant(0)
    while i < n and state[0] < 100:
        state[i].assign(tf.cast(i * i, tf.float32))
        i += 1
    return state

@tf.function
def noisy(x):
    for _ in tf.range(3):
        x += tf.random.uniform([]) * 0
    return x + tf.random.normal([]) * 0

print(mandelbrot(tf.constant([0.0, 0.5, -1.0, 1.0]), tf.constant([0.0, 0.5, 0.3, 1.0]), 20).numpy())
print(newton(tf.constant(2.0)).numpy(), float_steps(tf.constant(1.0), tf.constant(0.25)).numpy())
print(fill(tf.constant(4)).numpy(), noisy(tf.constant(1.0)).numpy())
