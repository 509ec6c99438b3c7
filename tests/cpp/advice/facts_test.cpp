// What the facts say of a program's text, with no run. Each program ends in `ask(expression)`.
#include "advice/facts/facts.h"

#include <catch2/catch_test_macros.hpp>

#include "advice/verify/coherence.h"
#include "python/syntax/tree.h"

namespace graphloop::advice {
namespace {

struct Asked {
  explicit Asked(std::string source) : file(python::parse("main.py", std::move(source))) {}

  const Node& node() const {
    const Nodes calls = find_all(*file->root, [](const Node& one) {
      return Call::matches(one) && is_name(Call(one).callee, "ask");
    });
    return *Call(*calls.at(0)).arguments[0];
  }
  /// Whether it may give something else when its line is reached again.
  bool changes() const {
    return facts.effects
        .change(node(),
                [&](const Change& change) {
                  return facts.effects.comes_between(*change.effect, node(), node());
                })
        .has_value();
  }

  std::unique_ptr<SourceFile> file;
  Api api{{file.get()}};
  Facts facts{api};
};

/// `setup`, and then a loop that asks about `w` and does `step`.
bool changes_in_a_loop(std::string_view setup, std::string_view step) {
  return Asked(cat("import numpy as np\ndef ask(x): pass\n", setup,
                   "\nfor i in range(9):\n    ask(w)\n    ", step, "\n"))
      .changes();
}

TEST_CASE("a call is known by its symbol, whatever it was imported as") {
  const auto symbol = [](std::string source) {
    const Asked asked(std::move(source));
    return asked.api.symbol(asked.node());
  };
  CHECK(symbol("import tensorflow.compat.v1 as t\nask(t.Session())\n") == "tf.Session");
  CHECK(symbol("from tensorflow import train as t\nS = t.Saver\nask(S())\n") == "tf.train.Saver");
  CHECK(symbol("import boto3 as tf\nask(tf.Session())\n") == "boto3.Session");
  CHECK(symbol("def range(n): pass\nask(range(3))\n").empty());
}

TEST_CASE("a value changes through any alias, helper or view") {
  CHECK_FALSE(changes_in_a_loop("w = np.ones(3)\nv = w.copy()", "v[0] = i"));
  CHECK_FALSE(changes_in_a_loop("w = np.ones(3)\ndef f():\n    w = 2", "f()"));
  CHECK(changes_in_a_loop("w = np.ones(3)\nv = w", "v[0] = i"));
  CHECK(changes_in_a_loop("w = np.ones(3)\nv = w[1:]", "v *= 2"));
  CHECK(changes_in_a_loop("w = np.ones(3)\nv = np.array(w, copy=False)", "v.fill(i)"));
  CHECK(changes_in_a_loop("w = np.ones(3)", "np.cumsum(w, 0, None, w)"));
  CHECK(changes_in_a_loop("w = 1\ndef f():\n    global w\n    w += 1\nhooks = [f]", "hooks[0]()"));
}

TEST_CASE("what cannot be resolved is taken to change what it can reach") {
  CHECK(changes_in_a_loop("import other\nw = [1]", "other.update(w)"));
  CHECK_FALSE(changes_in_a_loop("import other\nw = [1]", "other.update(i)"));
  CHECK(changes_in_a_loop("w = 1", "exec(input())"));
}

TEST_CASE("an integer's range follows its loop and its arithmetic") {
  const auto range = [](std::string source) {
    const Asked asked(std::move(source));
    return asked.facts.types.range(asked.node());
  };
  const Range square = range("for k in range(1, 30_000_001):\n    ask(k * k)\n");
  CHECK(square.low == 1);
  CHECK(square.high == 9e14);
  CHECK(range("i = 0\nwhile i < 40:\n    ask(i)\n    i += 2\n").fits(8));
  CHECK_FALSE(range("ask(int(input()))\n").fits(32));
}

TEST_CASE("a flag's other branch counts among a value's kinds") {
  const Asked asked("import sys\nx = 1\nif len(sys.argv) > 1:\n    x = 0.5\nask(x)\n");
  CHECK(asked.facts.kinds(asked.node()) == (is::kInt | is::kFloat));
}

TEST_CASE("a fix may not read a name before it is assigned") {
  const auto original = python::parse("main.py", "for i in range(3):\n    a = i\n    print(a)\n");
  CHECK(incoherence(*original, "a = 1\nfor i in range(3):\n    print(a)\n").empty());
  CHECK(mentions(incoherence(*original, "b = a\nfor i in range(3):\n    a = i\n"), "`a`"));
  CHECK_FALSE(incoherence(*original, "for i in range(3:\n").empty());
}

}  // namespace
}  // namespace graphloop::advice
