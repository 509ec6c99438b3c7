import collections
import tensorflow as tf

State = collections.namedtuple("State", ["position", "speed"])

@tf.function
def fall(state, steps):
    for _ in tf.range(steps):
        state = State(state.position + state.speed, state.speed - 1.0)
    return state

@tf.function
def tally(values):
    counts = {"odd": 0, "even": 0}
    for v in values:
        if v % 2 == 1:
            counts["odd"] += 1
        else:
            counts["even"] += 1
    return counts

@tf.function
def early(x):
    if x < 0:
        return -x
    y = x * 2
    if y > 10:
        return y - 10
    return y

print(fall(State(tf.constant(100.0), tf.constant(0.0)), tf.constant(5)))
print({k: int(v) for k, v in tally(tf.constant([1, 2, 3, 5])).items()})
print([int(early(tf.constant(x))) for x in (-3, 2, 9)])
