def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


import csv
import glob
import io
import json
import os
import shutil
import tempfile
from pathlib import Path

print(os.path.join("a", "b/", "c"), os.path.join("a", "/b"), os.path.split("/a/b.txt"), os.path.splitext("x/a.tar.gz"),
      os.path.splitext(".rc"), os.path.normpath("a/./b/../c//"), os.path.basename("a/"), os.path.dirname("/a"), os.path.relpath("a/b", "a/c"))
os.environ["TF_CPP_MIN_LOG_LEVEL"] = "2"
print(os.environ.get("TF_CPP_MIN_LOG_LEVEL"), os.getenv("NO_SUCH_SETTING", "unset"))
root = tempfile.mkdtemp()
logs = os.path.join(root, "logs", "run")
os.makedirs(logs)
os.makedirs(logs, exist_ok=True)
name = os.path.join(logs, "loss.csv")
with open(name, "w", newline="") as file:
    writer = csv.writer(file)
    writer.writerow(["step", "note"])
    writer.writerows([[1, 'say "hi", twice'], [2, "two\nlines"]])
with open(name, "a") as file:
    print(3, None, sep=",", file=file)
with open(name, newline="") as file:
    print(list(csv.DictReader(file)))
with open(name) as file:
    print([file.readline(), next(file), file.read(3), file.readlines()], file.closed)
print(file.closed, open(name, "rb").read(11), os.path.getsize(name), os.listdir(logs), os.path.isdir(logs), os.path.isfile(logs))
settings = Path(root) / "settings.json"
settings.write_text(json.dumps({"rate": 1e-3, "layers": (1, 2), "name": "é\n😀", 3: None, "deep": {"on": True, "none": []}}, indent=2))
print(settings.read_text(), json.load(open(settings)), settings.name, settings.stem, settings.with_suffix(".txt").exists())
print(json.dumps({"b": float("nan"), "a": {1}}, sort_keys=True, default=list, separators=(",", ":")), json.loads(' [1, -2.5e1, "\\u00e9\\""] '))
print([os.path.basename(path) for path in glob.glob(os.path.join(root, "*", "r?n", "*.csv"))], [path.name for path in Path(root).rglob("*.csv")])
print([(os.path.relpath(folder, root), folders, files) for folder, folders, files in os.walk(root)])
buffer = io.StringIO()
buffer.write("abc\ndef")
buffer.seek(1)
buffer.write("X")
print([buffer.getvalue(), buffer.read(), buffer.tell()])
attempt(lambda: open(name).write("x"), lambda: open(name, "w").write(1), file.read)
shutil.rmtree(root)
print(os.path.exists(name))
attempt(lambda: open("no/such.txt"), lambda: os.listdir("nowhere"), lambda: json.loads("{'a': 1}"), lambda: json.loads("[1,]"),
        lambda: json.loads("1 2"), lambda: json.dumps({1}), lambda: os.environ.__setitem__("A", 1))
