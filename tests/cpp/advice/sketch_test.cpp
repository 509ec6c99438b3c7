// When a sketch is made, and what its report says. The conformance programs test what it finds.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>

#include "advice/support.h"

namespace graphloop::advice {
namespace {

struct Checked {
  explicit Checked(std::string source)
      : analysis({.source = std::move(source)}, {.verify = true, .sketch = true}) {
    testing::finish(analysis);
  }
  bool assumes(std::string_view sentence) const {
    return std::ranges::count(analysis.assumptions(), sentence) == 1;
  }

  Analysis analysis;
};

TEST_CASE("A sketch's findings are estimates, with unverified fixes and stated assumptions") {
  const Checked checked(R"(import tensorflow as tf, camera
x = tf.placeholder(tf.float32)
for frame in camera.frames():
    print(sess.run(tf.nn.softmax(x), {x: frame}))
)");
  REQUIRE(checked.analysis.is_sketch());
  REQUIRE(checked.analysis.findings().size() == 1);
  const Finding& finding = checked.analysis.findings()[0];
  CHECK(finding.estimated);
  CHECK(finding.locations[0].line == 4);
  REQUIRE(!finding.fixes.empty());
  CHECK(finding.fixes[0].verdict == Verdict::kUnverified);
  CHECK(finding.fixes[0].reason == "the program cannot run here, and was only sketched");
  CHECK(checked.assumes("These modules are unknown: camera."));
  CHECK(checked.assumes("These names are unknown: sess."));
}

TEST_CASE("A fault that was measured, or an error of the program's own, is not sketched") {
  CHECK(!Checked("import tensorflow as tf\ntf.constant(1)\n1 / 0").analysis.is_sketch());
  const Checked measured("a = tf.ones([2])\nfor _ in range(99): a = a * a\nimport camera");
  CHECK(!measured.analysis.is_sketch());
  CHECK(measured.analysis.findings().size() == 1);
}

TEST_CASE("A sketch that saw nothing, or stopped early, is inconclusive") {
  CHECK(Checked("import camera\ncamera.show()").analysis.inconclusive() ==
        "the sketch reached no code that builds or runs a TensorFlow graph");
  CHECK(Checked("import camera\nraise ValueError").analysis.inconclusive() ==
        "the sketch stopped with ValueError on line 2, and what follows was not checked");
}

}  // namespace
}  // namespace graphloop::advice
