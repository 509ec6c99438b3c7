"""An uncaught error that passes through a method chain, a generator, a callback and a re-raise."""
import tensorflow as tf


class Pipeline:
    def then(self, step):
        try:
            step()
        except KeyError:
            print("logging")
            raise
        return self


def rows():
    yield 1
    yield sorted(
        ["b", "a"],
        key=lambda name: {"a": 1}[name],
    )


def step():
    return [
        row
        for row in rows()
    ]


(Pipeline()
    .then(lambda: None)
    .then(
        step))
