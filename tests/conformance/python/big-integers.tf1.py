def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


print(2 ** 64, -2 ** 63, -(-2 ** 63), 2 ** 63 - 1 + 1, 3 ** 100, (-7) ** 33)
big = 10 ** 30 + 7
print(big // 97, big % 97, -big // 97, -big % 97, divmod(big, -(10 ** 12 + 39)), big / 3)
print(big & -256, -big | 255, big ^ -big, ~big, big >> 40, -big >> 40, -big >> 400, 1 << 100)
print(big - big, type(big - big), big > 1e30, big == 1e30, 2 ** 80 == 2.0 ** 80, float(big))
print(hash(big), hash(-big), hash(2 ** 61 - 1), {2 ** 80: "x"}[2.0 ** 80], 10 ** 400 / 10 ** 399)
print(int(1e22), int("-" + "9" * 25), int("0xff_ff", 0), int("z" * 20, 36), int(" 1_0 "))
print(hex(-big), bin(5), oct(64), big.bit_length(), (255).bit_count(), "%d" % big, f"{big:,}")
print(round(big, -1), round(25, -1), round(35, -1), round(-15, -1), pow(3, big, 1000003), pow(3, -1, 7))
print((1024).to_bytes(3, "little"), int.from_bytes(b"\xff\xfe", "big", signed=True), abs(-big))
state, checksum = 12345, 0
for turn in range(300):
    state = (state * 6364136223846793005 + 1442695040888963407) % 2 ** 192
    a, b = state >> turn % 70, (state % 2 ** (turn % 130 + 1) + 1) * (-1) ** turn
    quotient, rest = divmod(a, b)
    assert quotient * b + rest == a
    checksum ^= quotient + rest + (a & b) - (a | b) + int(a / b)
print(checksum)
attempt(lambda: float(10 ** 400), lambda: int("1.5"), lambda: int("010", 0), lambda: int(None),
        lambda: int(float("nan")), lambda: int(float("inf")), lambda: big // 0, lambda: 1 << -1,
        lambda: str(10 ** 5000), lambda: float("1e"), lambda: float([]))
