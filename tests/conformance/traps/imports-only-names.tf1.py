import sys
from tensorflow import Session, constant, tanh
h = constant([0.5, 0.2])
for t in range(100):
    h = tanh(h * 1.1 + 0.05)
tf = [3, 1, 4]
print(Session().run(h), tf if "frequencies" in sys.argv else "")
# args: frequencies
# must be fixed
