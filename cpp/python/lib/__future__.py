"""The names that `from __future__ import` takes. The compiler acts on them; nothing else does."""

all_feature_names = [
    "absolute_import",
    "annotations",
    "division",
    "generator_stop",
    "generators",
    "nested_scopes",
    "print_function",
    "unicode_literals",
    "with_statement",
]
globals().update({name: name for name in all_feature_names})
