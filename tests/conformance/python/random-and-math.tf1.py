def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


import math
import random
import statistics

random.seed(42)
print(random.random(), random.randint(1, 100), random.randrange(0, 50, 5), random.uniform(-1, 1), random.choice("abcdef"))
deck = list(range(10))
random.shuffle(deck)
print(deck, random.sample(deck, 3), random.sample(range(1000), 8), random.getrandbits(70))
print(random.gauss(0, 1), random.gauss(5, 2), random.normalvariate(0, 1), random.expovariate(2), random.triangular(0, 4, 1))
print(random.choices("abc", k=4), random.choices("abc", weights=[5, 1, 1], k=4))
own = random.Random(2 ** 70)
state = own.getstate()
drawn = own.randint(0, 10 ** 20)
own.setstate(state)
print(drawn, own.randint(0, 10 ** 20) == drawn, random.Random(0).random(), random.Random(1.5).random())
print(math.gcd(12, 18), math.lcm(4, 6), math.comb(40, 20), math.perm(5, 2), math.factorial(25), math.isqrt(10 ** 21), math.prod([2, 3]))
print(math.fsum([0.1] * 10), math.hypot(3, 4), math.dist((0, 0), (1, 1)), math.log(10 ** 400), math.trunc(-2.7), math.ceil(1e20))
print(math.atan2(1, -1), math.degrees(math.pi), math.radians(90), math.erf(0.5), math.gamma(5), math.modf(2.5), math.frexp(8), math.copysign(2, -0.0))
print(statistics.mean([1, 2, 3]), statistics.mean([0.5, 2]), statistics.median([4, 1, 2, 3]), statistics.stdev([1, 2, 4]))
attempt(lambda: math.sqrt(-1), lambda: math.log(0), lambda: math.exp(1000), lambda: math.pow(0, -1), lambda: math.sqrt("x"),
        lambda: math.floor(math.nan), lambda: math.factorial(2.0), lambda: random.choice([]), lambda: random.sample([1], 2),
        lambda: random.randint(3, 1))
