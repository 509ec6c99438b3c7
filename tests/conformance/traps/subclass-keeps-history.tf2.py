import sys
import tensorflow as tf
class Integrator:
    def step(self, x):
        return x - 0.01 * tf.sin(x)
    @tf.function
    def solve(self, x):
        for i in range(100):
            x = self.step(x)
        return x
class Annealed(Integrator):
    size = 0.1
    def step(self, x):
        self.size *= 0.9
        return x - self.size * tf.sin(x)
solver = Annealed() if "anneal" in sys.argv else Integrator()
print(solver.solve(tf.constant(1.0)).numpy())
# args: anneal
