def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


import re
import string

found = re.match(r"(?P<scope>\w+)/dense_(\d+)(/bias)?", "model/dense_12/kernel:0")
print(found, found.groups(), found.group("scope", 2), found.span(2), found.groupdict(), found[0], re.match("x", "ax"))
print(re.findall(r"[-+]?\d*\.?\d+(?:e-?\d+)?", "loss -0.5, lr 1e-3, step 7"), re.findall(r"(\w)=(\d)?", "a=1 b="), re.findall("a*", "baac"))
print(re.sub(r"[^A-Za-z0-9(),!?\'\`]", " ", "it's é-ok!"), re.sub(r"\s{2,}", " ", "a   b"), re.sub(r"(\w+) (\w+)", r"\2\n\g<1>", "a b"))
print(re.sub(r":\d+$", "", "w:0"), re.sub("x*", "-", "axb"), re.subn("[aeiou]", lambda m: m.group().upper(), "tensor", count=1))
print(re.split(r"[,;]\s*", "a, b;c"), re.split(r"(\W)", "a-b c", maxsplit=1), re.escape("a.b*c"), re.fullmatch("a|ab", "ab"))
print(re.search("<.+?>", "<a><b>").group(), re.search(r"(?<=\$)\d+(?!\.)", "$12 $3.").group(), re.search(r"\b(\w+) \1\b", "a is is").span())
print(re.findall("^t.", "To\nte", re.I | re.M), re.match("(?s)a.b", "a\nb") is not None, re.match("(a*)*b", "aab").span(), re.findall("a{2,3}", "aaaaaaa"))
pattern = re.compile(r"""(\d+)  # digits
                         \s* ([a-z]+)""", re.VERBOSE)
print([(each.start(), each.groups()) for each in pattern.finditer("3 cats 12dogs")], len(re.match("(.|\n)*", "x" * 5000).group()))
print(string.ascii_lowercase[:3], string.digits, len(string.punctuation), string.capwords("a big  graph"))
attempt(lambda: re.compile("(a"), lambda: re.compile("*"), lambda: re.compile("[a"), lambda: re.match("a", 1), lambda: found.group(9))
