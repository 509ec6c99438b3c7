import tensorflow as tf

total_calls = 0

def helper(x, limit):
    while x > limit:
        x //= 2
    return x

class Stepper:
    def __init__(self):
        self.scale = 2

    def advance(self, x):
        if x % 2 == 0:
            return x * self.scale
        return x + 1

@tf.function
def with_closure(x):
    count = 0

    def bump(by):
        return count + by

    for i in tf.range(3):
        scratch = i * 2
        count = bump(scratch)
    return count + helper(x, 5) + Stepper().advance(x)

@tf.function
def elif_chain(x):
    label = "none"
    if x < 0:
        label, x = "negative", -x
    elif x == 0:
        pass
    elif x < 10 or x > 100:
        label = "outer"
    return label, x

@tf.function
def break_and_continue(n):
    i = total = tf.constant(0)
    while i < n:
        i += 1
        if i % 3 == 0:
            continue
        if total > 20:
            break
        total += i
    return i, total

@tf.function
def python_outer_tensor_inner(x):
    outputs = []
    for scale in [1, 2]:
        acc = x
        for _ in tf.range(scale + 1):
            acc *= scale
        outputs.append(acc)
    return tf.stack(outputs)

@tf.function
def fixed_list(x):
    state = [x, x + 1]
    for _ in tf.range(4):
        state = [state[1], state[0] + state[1]]
    return state

@tf.function
def no_value(v, x):
    if x > 0:
        v.assign(x)
        return
    v.assign(-x)

print(with_closure(tf.constant(40)).numpy())
print([[t.numpy() for t in elif_chain(tf.constant(x))] for x in (-3, 0, 5, 50)])
print([int(t) for t in break_and_continue(tf.constant(100))])
print(python_outer_tensor_inner(tf.constant(3)).numpy(), [int(t) for t in fixed_list(tf.constant(0))])
v = tf.Variable(0)
try:
    print(no_value(v, tf.constant(-4)), v.numpy())
except ValueError:
    print("refused")
