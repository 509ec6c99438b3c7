class Score:
    calls = []
    def __init__(self, value):
        self.value = value
    def __repr__(self):
        Score.calls.append(self.value)
        return "Score(%r)" % (self.value,)
    def __lt__(self, other):
        return self.value < other.value
    def __eq__(self, other):
        return isinstance(other, Score) and self.value == other.value
    def __hash__(self):
        return hash(self.value)
    def __add__(self, other):
        print("add", self.value)
        return Score(self.value + getattr(other, "value", other))
    __radd__ = __add__
    def __bool__(self):
        return self.value > 0
    def __format__(self, spec):
        return "<" + format(self.value, spec) + ">"
    def __int__(self):
        return int(self.value)
    def __float__(self):
        return float(self.value)
    def __round__(self, digits=None):
        return "rounded", digits
    def __abs__(self):
        return "abs"

scores = [Score(3), Score(-1), Score(2)]
print(scores, {"k": (scores[0],)}, "%s %d %.1f" % tuple(scores), "{:03d} {!r}".format(*scores))
print(Score.calls)
print(sum(scores), sorted(scores), sorted(scores, reverse=True), min(scores), max(scores), any(scores), all(scores))
print(scores.index(Score(2)), scores.count(Score(3)), Score(-1) in scores, round(scores[0], 1), abs(scores[0]))
many = [Score(i % 50) for i in range(3000)]
print(len(repr(many)), len(set(many)), len(dict(zip(many, many))), sorted(many)[-1], len({Score(1)}.union(many)))

class Window:
    def __len__(self):
        return 3
    def __getitem__(self, index):
        if index >= 3:
            raise IndexError(index)
        return index * 10

class Countdown:
    left = 3
    def __iter__(self):
        return self
    def __next__(self):
        self.left -= 1
        if self.left < 0:
            raise StopIteration
        return self.left

print(list(Window()), list(reversed(Window())), list(zip(Window(), Countdown())), tuple(Countdown()), sum(Window()))
print(dict(enumerate(Countdown())), sorted(Countdown()), set(Countdown()), bytes(Countdown()), next(Countdown()))

class Config(dict):
    __getattr__ = dict.get
    def __missing__(self, key):
        return key.upper()

class Steps(list):
    def total(self):
        return sum(self)

class Name(str):
    def shout(self):
        return self.upper() + "!"

class Count(int):
    def __new__(cls, value):
        return super().__new__(cls, value * 2)

config, steps = Config(rate=0.1), Steps([1, 2])
steps.append(3)
print(config, config.rate, config.nope, config["x"], steps, steps.total(), Name("w").shout(), [Name("w")])
print(Count(2), Count(2) + 1, f"{Count(2):03d}", "ab" * Count(1), type(Count(1)).__name__, float(Count(3)), -Count(1))
point = Score(1)
setattr(point, "tag", "t")
print(vars(point), [name for name in dir(point) if not name.startswith("_")], callable(point))
delattr(point, "tag")
print(hasattr(point, "tag"), getattr(point, "tag", 0))

class Sink:
    def __init__(self):
        self.text = ""
    def write(self, text):
        self.text += text

sink = Sink()
print(point, 2, sep="|", end=".", file=sink)
print(sink.text)
