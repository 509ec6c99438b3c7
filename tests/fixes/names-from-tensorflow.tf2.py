from tensorflow import constant, function, sin


@function
def iterate(x):
    for _ in range(100):
        x = sin(x)
    return x


print(iterate(constant(1.0)).numpy())
