def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


s = "  Héllo, wörld of  tensors\t\n"
print(s.split(), s.split(None, 1), s.rsplit(None, 1), s.split("o"), s.rsplit("o", 2), "".split(), "".split(","))
print([s.strip(), s.lstrip(), s.rstrip(), "xxaxx".strip("x"), s.upper(), s.title(), s.swapcase(), "aB c".capitalize()])
print(s.find("w"), s.rfind("o"), s.find("o", 8, 12), s.index("ö"), s.count("o"), s.count(""), s.find("", 99), s[3], len(s))
print("a.b.c".partition("."), "a.b.c".rpartition("."), "abc".rpartition("."), "a\r\nb\n\nc".splitlines(), "a\nb".splitlines(True))
print("aaa".replace("a", "bb", 2), "éb".replace("", "-"), "w:0".removesuffix(":0"), "w:0".removeprefix("x"))
print(["ab".center(5, "*"), "a".center(4), "é".ljust(3, "."), "a".rjust(3), "-7".zfill(4), "a\tbc\td".expandtabs(4)])
print("abc".startswith(("x", "a")), "abc".endswith("b", 0, 2), "-".join(str(i) for i in range(3)), ",".join({"a": 1, "b": 2}))
for text in ["", "abc", "Abc Def", "A1", "12", " ", "_x", "é"]:
    print(text.isalpha(), text.isalnum(), text.isdigit(), text.isspace(), text.islower(), text.isupper(),
          text.istitle(), text.isidentifier(), text.isascii())
print(["it's", 'say "x"', "'\"", "\\\x00\x7f\xa0é\u200b😀"], ascii("é😀"), ord("😀"), chr(955))
print("hello".translate(str.maketrans("el", "ip", "h")), "b" > "ab", "ab" * 2, sorted("bAa"), "".join(reversed("héy")))
data = "héllo wörld".encode()
print(data, len(data), data[1], data[:3], data.split(), data.upper(), data.decode("latin-1"), data.find(b"w"), list(b"ab"))
print(b"-".join([b"a", b"\xff"]), b" a\xa0".strip(), bytes(2), bytes([65, 10]), str(b"x"), str(b"x", "utf-8"), data.hex())
print(b"a\xffb".decode(errors="ignore"), "é".encode("ascii", "replace"), b"ab".startswith(b"a"), b"a" in b"ab")
attempt(lambda: ",".join([1]), lambda: ",".join(3), lambda: "a".split(""), lambda: "a".index("b"), lambda: "a" + 1,
        lambda: b"\xff".decode(), lambda: "é".encode("ascii"), lambda: ord("ab"), lambda: "a".startswith(1),
        lambda: b"a b".split(" "), lambda: "a".encode("nope"), lambda: "abc"[5], lambda: "a".nope)
