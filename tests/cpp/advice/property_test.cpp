// Generates loops from a seed, fixes them, and compares what the two programs print. The comparison
// here is on inputs that verification never saw.
#include <catch2/catch_test_macros.hpp>
#include <random>

#include "advice/support.h"
#include "advice/verify/behaviour.h"

namespace graphloop::advice::testing {
namespace {

class LoopGenerator {
 public:
  explicit LoopGenerator(uint32_t seed) : random_(seed) {}

  std::string program(int style) {
    dtype_ = pick({"tf.float32", "tf.float64"});
    const std::string header =
        cat("import numpy as np\nimport tensorflow as tf\nINPUT = [0.5, -1.5]\n",
            "rates = np.linspace(0.1, 0.9, 80)\n");
    const std::string input = cat("tf.constant(INPUT, ", dtype_, ")");
    if (style == 0) {
      return cat(header, "x = ", input, "\n", chain(""), "print(tf.Session().run(result))\n");
    }
    if (style == 1) {
      return cat(header, "@tf.function\ndef f(x):\n", chain("    "), "    return result\nprint(f(",
                 input, ").numpy())\n");
    }
    return cat(header, "x = ", input, "\nsess = tf.Session()\nfor k in ", range(),
               ":\n    a = ", expression(2, {"x"}), "\n    b = ", expression(2, {"x", "a"}),
               "\n    print(sess.run(", pick({"b", "[a, b]", "tf.reduce_sum(a * b)"}), "))\n");
  }

 private:
  std::string pick(std::vector<std::string> choices) { return choices[random_() % choices.size()]; }
  std::string range() {
    return pick({"range(24)", "range(3, 30)", "range(1, 70, 3)", "reversed(range(25))"});
  }

  std::string expression(int depth, const std::vector<std::string>& tensors) {
    if (depth == 0) return pick(tensors);
    const std::string left = expression(depth - 1, tensors);
    const std::string right = random_() % 2 == 0
                                  ? expression(depth - 1, tensors)
                                  : pick({"0.3", "(k % 3)", "rates[k]", "(k / 50)", "(0.9 ** k)"});
    const std::string op = pick({" + ", " - ", " * "});
    return cat(pick({"tf.tanh(", "tf.sin(", "0.25 * tf.cos("}), left, op, right, ")");
  }

  std::string chain(std::string_view indent) {
    const bool collects = random_() % 2 == 0;
    std::vector<std::string> lines = {"a = x", "b = " + pick({"0", "1.5", "x"})};
    if (collects) lines.emplace_back("seen = []");
    lines.push_back(cat("for k in ", range(), ":"));
    lines.push_back("    t = " + expression(2, {"x", "a"}));
    lines.push_back("    a = 0.5 * " + expression(1, {"a", "t"}));
    lines.push_back(cat("    b ", pick({"+=", "-=", "= 0.5 * b +"}), " t"));
    if (collects) lines.push_back(cat("    seen.append(", pick({"a", "a + t"}), ")"));
    lines.push_back(cat("result = a + b",
                        collects ? pick({" + seen[2]", " + tf.reduce_mean(tf.stack(seen))"}) : ""));
    std::string code;
    for (const std::string& line : lines) code += cat(indent, line, "\n");
    return code;
  }

  std::mt19937 random_;
  std::string dtype_;
};

std::string output_on_other_input(std::string source) {
  const std::string_view input = "[0.5, -1.5]";
  source.replace(source.find(input), input.size(), "[-0.3, 0.8]");
  const auto analysis = analyse({.source = source}, false);
  CHECK(analysis->program().ending() == modules::Ending::kFinished);
  return analysis->program().standard_output();
}

TEST_CASE("generated loops are fixed, and print what they did before") {
  for (uint32_t seed = 0; seed < 24; ++seed) {
    const std::string source = LoopGenerator(seed).program(static_cast<int>(seed % 3));
    Fixer fixer({.source = source});
    finish(fixer);
    INFO("seed " << seed << "\n" << source << describe(fixer.original(), source));
    CHECK(fixer.applied().size() == 1);
    CHECK(fixer.current().findings().empty());
    CHECK(same_text(output_on_other_input(source), output_on_other_input(fixer.source())));
  }
}

}  // namespace
}  // namespace graphloop::advice::testing
