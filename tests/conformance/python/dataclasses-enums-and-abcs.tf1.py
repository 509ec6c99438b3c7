def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


import abc
import contextlib
import enum
import io
import numbers
import types
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Callable, Dict, Generic, List, NamedTuple, Optional, Tuple, TypeVar, Union

@dataclass
class Config:
    name: str
    rate: float = 0.01
    layers: List[int] = field(default_factory=list)
    steps: Optional[int] = field(default=None, repr=False)
    def __post_init__(self):
        self.layers.append(1)

@dataclass(frozen=True, order=True)
class Point:
    x: int
    y: int = 0

config = Config("run", layers=[4])
print(config, asdict(config), config == Config("run", layers=[4]), [each.name for each in fields(config)], Config.rate)
print(replace(Point(1), y=2), Point(1) < Point(1, 1), len({Point(1), Point(1)}))

class Result(NamedTuple):
    loss: float
    step: int = 0
    def doubled(self) -> float:
        return 2 * self.loss

T = TypeVar("T")
Shape = Tuple[int, ...]
class Box(Generic[T]):
    def __init__(self, item: T, convert: Union[Callable[[T], T], None] = None, extra: "Dict[str, int]" = None):
        self.item = item

print(Result(0.5), Result(0.5).doubled(), Box[int](3).item, isinstance([], List), list[int]())

class Mode(enum.Enum):
    TRAIN = 1
    EVAL = enum.auto()
    FIT = 1
    def describe(self):
        return self.name.lower()

class Level(enum.IntEnum):
    LOW = 1
    HIGH = 5

class Split(str, enum.Enum):
    TEST = "test"

print(Mode.TRAIN, [Mode.EVAL], Mode(1) is Mode.FIT, Mode["EVAL"].value, list(Mode), f"{Mode.EVAL}", Mode.EVAL.describe())
print(Level.HIGH, [Level.LOW], Level.HIGH + 1, Level.LOW < Level.HIGH, Split.TEST == "test", Split.TEST, {Mode.TRAIN: 1}[Mode.FIT])

class Model(abc.ABC):
    @abc.abstractmethod
    def call(self, x): ...
    @property
    @abc.abstractmethod
    def size(self): ...

class Double(Model):
    size = 2
    def __init__(self, factor=2):
        self.factor = factor
    def call(self, x):
        return self.factor * x

print(Double(factor=3).call(2), isinstance(Double(), Model), isinstance(1, numbers.Real), isinstance(1.0, numbers.Integral))
print(types.SimpleNamespace(a=1), isinstance(attempt, types.FunctionType))

@contextlib.contextmanager
def scope(name):
    print("enter", name)
    try:
        yield name
    except KeyError:
        print("swallowed")
    finally:
        print("exit", name)

with contextlib.ExitStack() as stack:
    names = [stack.enter_context(scope(name)) for name in "ab"]
    stack.callback(print, names)
    {}["x"]
with contextlib.suppress(ZeroDivisionError), contextlib.redirect_stdout(io.StringIO()) as captured:
    print("hidden")
    1 / 0
print(repr(captured.getvalue()))
attempt(scope("decorated")(lambda: 1 / 0), Model, Config, lambda: Mode(7), lambda: setattr(Point(1), "x", 2), lambda: hash(config))
