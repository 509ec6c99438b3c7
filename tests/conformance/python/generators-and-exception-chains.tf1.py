import sys

def averager():
    total = count = 0
    try:
        while True:
            try:
                total += yield total / count if count else None
                count += 1
            except ValueError as error:
                print("skipped", error)
    finally:
        print("closed")

mean = averager()
print(next(mean), mean.send(2), mean.send(4), mean.throw(ValueError("bad")))
mean.close()

def inner():
    received = yield 1
    return received * 2

def outer():
    result = yield from inner()
    yield result

chain = outer()
print(next(chain), chain.send(21), next(chain, "end"))

def leaky():
    yield next(iter([]))

try:
    list(leaky())
except RuntimeError as error:
    print(error, repr(error.__cause__))

class TrainingError(RuntimeError):
    def __init__(self, step, reason="nan"):
        super().__init__("step %d: %s" % (step, reason))
        self.step = step

try:
    try:
        int("x")
    except ValueError as cause:
        raise TrainingError(3) from cause
except Exception as error:
    print(repr(error), error.step, type(error.__cause__).__name__, sys.exc_info()[0].__name__, isinstance(error, RuntimeError))

def overriding():
    for n in range(3):
        try:
            if n == 0:
                continue
            return "try"
        finally:
            print("finally", n)

def forever(n):
    return forever(n + 1)

print(overriding(), repr(KeyError("k")), str(KeyError("k")), str(ValueError(1, 2)), repr(Exception()), issubclass(IOError, OSError))
try:
    forever(0)
except RecursionError as error:
    print("too deep")
try:
    open("absent.txt")
except IOError as error:
    print(error.errno, error.strerror, error.filename)
try:
    raise StopIteration(5)
except StopIteration as stop:
    print(stop.value)
if __name__ == "__main__":
    sys.exit(0)
print("not reached")
