import collections
import copy
import functools
import json
import math
import numbers
import operator
import random

import numpy as np
import tensorflow as tf

losses = np.array([0.5, 0.25, 2.0], dtype=np.float32)
steps = np.arange(3)
print("%d %5.2f %s %x" % (steps[2], losses[0], losses[1], steps[1]), "{:.3f} {:03d} {}".format(losses[0], steps[2], steps))
print(int(losses[2]), float(steps[1]), round(losses[1], 1), round(np.float64(2.5)), abs(-losses), divmod(steps[2], 2), "%.1f" % np.array(1.5))
print(sum(losses), max(losses), min(steps), sorted(losses, reverse=True), any(steps), all(steps), list(zip(steps, "ab")))
print(math.sqrt(losses[1]), math.ceil(losses[0]), math.isnan(losses[0]), math.factorial(steps[2]), list(range(steps[2])), "abc"[steps[1]])
print(collections.Counter(np.array([1, 1, 2]).tolist()), len(set(np.array([1, 1, 2]))), dict(zip(steps, "abc"))[1], list(reversed(steps)))
print(isinstance(steps[0], numbers.Integral), isinstance(losses[0], float), json.dumps([np.float64(0.5)]), list(map(float, losses)))
random.seed(0)
duplicate = copy.deepcopy({"steps": steps})
random.shuffle(duplicate["steps"])
print(duplicate, copy.copy(steps), random.choice(losses), random.randrange(steps[2]))

terms = [tf.constant(float(i)) for i in range(4)]
total = sum(terms)
squares = sum(term * term + 1 for term in terms)
product = functools.reduce(operator.mul, map(abs, terms[1:]))
with tf.Session() as sess:
    print(sess.run([total, squares, product]), total.name, squares.name, len(set(terms)), terms.index(terms[2]))
print(terms[:1], "%s" % total, {term: term.name for term in terms}[terms[1]])
