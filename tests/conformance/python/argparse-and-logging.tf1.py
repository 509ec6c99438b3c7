import argparse
import logging
import pprint
import sys
import warnings

parser = argparse.ArgumentParser(description="Trains a model.")
parser.add_argument("data", nargs="?", default="mnist")
parser.add_argument("--learning-rate", "-l", type=float, default="0.5", help="step size")
parser.add_argument("--layers", type=int, nargs="+", default=[8])
parser.add_argument("--mode", choices=["train", "eval"], default="train")
parser.add_argument("--no-cuda", action="store_true")
parser.add_argument("-v", action="count", default=0)
parser.add_argument("--tag", action="append", dest="tags")
parser.set_defaults(seed=1)
print(parser.parse_args([]))
print(vars(parser.parse_args("cifar -l -0.1 --layers 1 2 --mode=eval --no-c -vv --tag a --tag b".split())))
print(parser.parse_known_args(["-l2", "--other"]))
try:
    parser.parse_args(["--layers", "x"])
except SystemExit as stop:
    print("exit", stop.code)

logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="%(levelname)-7s %(name)s:%(lineno)d %(message)s", force=True)
log = logging.getLogger("model.train")
log.debug("hidden")
log.info("step %d loss %.2f", 3, 0.256)
logging.warning("100% done")
logging.getLogger("model").setLevel("ERROR")
log.warning("hidden")
handler = logging.StreamHandler(sys.stdout)
handler.setFormatter(logging.Formatter("[{levelname}] {funcName} {message}", style="{"))
log.addHandler(handler)
log.error("twice")
print(log, log.isEnabledFor(logging.INFO), logging.getLevelName(10))

with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    warnings.filterwarnings("ignore", message="skip")
    warnings.warn("old", DeprecationWarning)
    warnings.warn("skip this")
print([(each.category.__name__, str(each.message)) for each in caught])
pprint.pprint({"rate": 0.1, "layers": [{"units": 128 * i, "activation": "relu", "shape": (i,)} for i in range(3)], "a": {2, 1}})
sys.stdout.write("version %d, %s\n" % (sys.version_info[0], sys.version_info >= (3, 5)))
print(sys.maxsize, sys.float_info.epsilon, sys.float_info.max, sys.exc_info())
