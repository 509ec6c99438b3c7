// The analysis and the fixer as jobs: limits, stopping, verdicts and several files. What
// each fix writes is tested in tests/node, where a run costs far less than under the sanitizers.
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "advice/support.h"
#include "advice/verify/digest.h"

namespace graphloop::advice::testing {
namespace {

std::string chain_of(std::string_view turns) {
  return cat("import tensorflow as tf\na = tf.ones([2])\nb = tf.ones([2])\n", "for i in range(",
             turns, "):\n    a = a * b\nprint(tf.Session().run(a))\n");
}

std::string fixed(modules::ProgramOptions options, bool unsafe = false) {
  Fixer fixer(std::move(options), {.unsafe = unsafe});
  finish(fixer);
  return fixer.source();
}

TEST_CASE("a finding has its rates and its forecast") {
  const auto analysis = analyse({.source = chain_of("200")}, false);
  REQUIRE(analysis->findings().size() == 1);
  const Finding& finding = analysis->findings()[0];
  CHECK(finding.turns == 200);
  CHECK(finding.nodes_per_turn == 1);
  REQUIRE(finding.forecast);
  CHECK(finding.forecast->measured_turns == 200);
  // A node and its input are named by counters, which by then are longer.
  const auto turn = static_cast<double>(finding.forecast->turn);
  const double bytes_per_turn = finding.bytes_per_turn + 2 * std::log10(turn / 200);
  CHECK(std::abs(turn * bytes_per_turn / 0x1p31 - 1) < 0.001);
  CHECK(finding.fixes[0].checks.empty());

  analysis->verify(0, 0);
  finish(*analysis);
  CHECK(finding.fixes[0].verdict == Verdict::kVerified);
  CHECK(finding.fixes[0].before->nodes == 202);
  CHECK(finding.fixes[0].after->nodes < 30);
  CHECK(finding.fixes[0].after->output == "[1. 1.]\n");
  CHECK(finding.fixes[1].checks.empty());
}

TEST_CASE("a run that hits a limit still gets a verified fix") {
  const auto analysis = analyse({.source = chain_of("10**9"), .limits = {.nodes = 3000}}, false);
  CHECK(analysis->program().ending() == modules::Ending::kLimit);
  REQUIRE(analysis->findings().size() == 1);
  analysis->verify(0, 0);
  finish(*analysis);
  CHECK(analysis->findings()[0].fixes[0].verdict == Verdict::kVerified);
}

TEST_CASE("a run that is stopped is judged on what it did") {
  Analysis analysis({.source = chain_of("10**9")});
  while (analysis.program().totals().nodes < 500) analysis.step(Deadline::after(0.001));
  analysis.stop();
  finish(analysis);
  REQUIRE(analysis.findings().size() == 1);
  CHECK(analysis.findings()[0].fixes[0].id == "while-loop");
}

TEST_CASE("a check that reaches no TensorFlow code is inconclusive") {
  CHECK(analyse({.source = "print(1)\n"})->inconclusive() ==
        "the program never imported TensorFlow");
  CHECK(analyse({.source = "import tensorflow as tf\ndef f():\n    return tf.ones([1])\n"})
            ->inconclusive()
            .starts_with("the program ran no TensorFlow code"));
  CHECK(analyse({.source = "x = (\n"})
            ->inconclusive()
            .starts_with("the program stopped with SyntaxError"));
  CHECK(analyse({.source = chain_of("2")})->inconclusive().empty());
}

TEST_CASE("the fixer fixes each finding, and then has nothing left to do") {
  const std::string source =
      chain_of("100") + "sess = tf.Session()\nfor k in range(20):\n    sess.run(a + k)\n";
  const std::string once = fixed({.source = source});
  CHECK(once.find("tf.while_loop") != std::string::npos);
  CHECK(once.find("feed_dict={k_in: k}") != std::string::npos);
  CHECK(fixed({.source = once}) == once);
}

TEST_CASE("a fix that fails is not applied, even when unsafe") {
  const std::string source = R"(import tensorflow as tf
@tf.function
def f(x):
    total = 0
    for i in range(len(x)):
        total += x[i]
    return total
for n in range(2, 14):
    print(f(tf.ones([n])))
)";
  const auto analysis = analyse({.source = source});
  REQUIRE(!analysis->findings().empty());
  CHECK(analysis->findings()[0].fixes.at(0).verdict == Verdict::kFailed);
  CHECK(fixed({.source = source}, true) == source);
}

TEST_CASE("a fix with nothing to compare is applied only when unsafe") {
  const std::string source =
      "import tensorflow as tf\n@tf.function\ndef f(x):\n    for i in range(50):\n        x = x * "
      "2.0\n"
      "    return x\nf.get_concrete_function(tf.TensorSpec([]))\n";
  CHECK(fixed({.source = source}) == source);
  CHECK(fixed({.source = source}, true).find("tf.range(50)") != std::string::npos);
}

TEST_CASE("a fault in a sibling module is fixed there") {
  const std::map<std::string, std::string> files = {{"model.py", chain_of("100")}};
  Fixer fixer({.source = "import model\n", .files = std::make_shared<MemoryFiles>(files)});
  finish(fixer);
  CHECK(fixer.source() == "import model\n");
  CHECK(fixer.changed_siblings().at("model.py").find("tf.while_loop") != std::string::npos);
}

TEST_CASE("a program that prints the time or its graph's size can be verified") {
  const auto analysis = analyse({.source = R"(import time
import tensorflow as tf
sess = tf.Session()
for i in range(12):
    start = time.time()
    print(sess.run(tf.add(1, 2)), time.time() - start, len(sess.graph.get_operations()))
)"});
  CHECK(analysis->findings()[0].fixes[0].verdict == Verdict::kVerified);
}

TEST_CASE("each kind of rewriting is sound under the sanitizers") {
  for (const std::string_view name :
       {"rnn-over-unstack.tf1", "kernel-matrix.tf1", "ops-in-method.tf1", "iterator-per-epoch.tf1",
        "chain-per-sentence.tf1", "embedding.tf1", "function-in-method.tf2",
        "changing-shapes.tf2"}) {
    INFO(name);
    const std::string source = read_file(cat(TESTS_FOLDER "/fixes/", name, ".py"));
    const auto analysis = analyse({.source = source}, false);
    REQUIRE(!analysis->findings().empty());
    CHECK(!analysis->findings()[0].fixes.empty());
  }
}

TEST_CASE("a fix calls TensorFlow what the file does") {
  const std::string loop =
      "a = v.ones([2])\nfor i in range(99):\n    a = a * a\nv.Session().run(a)\n";
  CHECK(mentions(fixed({.source = "from tensorflow.compat import v1 as v\n" + loop}),
                 "v.while_loop("));
  CHECK(mentions(fixed({.source = R"(import tensorflow as tf
v = tf.compat.v1
sess = v.Session()
for i in range(12):
    print(sess.run(tf.square(i)))
)"}),
                 "v.placeholder("));
}

TEST_CASE("a loop may unpack nothing") {
  const auto analysis = analyse({.source = R"(import tensorflow as tf
sess = tf.Session()
for () in [()] * 12:
    sess.run(tf.constant(1))
)"},
                                false);
  CHECK(analysis->findings().size() == 1);
}

TEST_CASE("output is compared up to the rounding of floats") {
  CHECK(same_text("loss 0.12345 [1. 2.]", "loss 0.12346 [1.  2.]"));
  CHECK(same_text("1.00001e-05", "1.00002e-05"));
  CHECK_FALSE(same_text("0.5", "0.6"));
  CHECK_FALSE(same_text("1.7e-08", "-2.0e-08"));
  CHECK_FALSE(same_text("100000", "100001"));
  CHECK_FALSE(same_text("1", "1.0"));
  CHECK_FALSE(same_text("a", "a b"));
}

}  // namespace
}  // namespace graphloop::advice::testing
