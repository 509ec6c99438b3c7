import argparse
import re

print("ΟΔΟΣ ΣΟΦΟΣ Σ".lower(), "ΟΔΟΣ".title(), "ΟΔΟΣ".casefold(), "Straße 5 µm".lower())
print("Ärger".isalpha(), "変数".isalnum(), "→".isalpha(), "x²".isdigit())
print(re.findall("[a-z]+", "Die STRAẞE, die Straße", re.IGNORECASE))

parser = argparse.ArgumentParser()
group = parser.add_mutually_exclusive_group(required=True)
group.add_argument("--train", action="store_true")
group.add_argument("--steps", type=int)
group.add_argument("checkpoint", nargs="?")
for words in ["--train"], ["--steps", "1", "--steps", "2"], ["a"], ["--train", "--steps", "1"], ["--train", "a"], []:
    try:
        print(parser.parse_args(words))
    except SystemExit as stop:
        print("exit", stop.code)
