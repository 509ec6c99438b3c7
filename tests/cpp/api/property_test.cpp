// The fuzzers' properties, on a few inputs from fixed seeds.
#include <catch2/catch_test_macros.hpp>

#include "api/mutation.h"
#include "api/properties.h"

namespace graphloop::api::testing {
namespace {

constexpr std::string_view kPython = R"(class Box:
    def __init__(self, items): self.items = items
def halves(items, step=2):
    for i in range(0, len(items), step):
        yield items[i:i + 2]
box = Box([3, 1, 4, 1, 5] * 2)
try:
    print(f"{sum(box.items) / 3:8.2f}", "ab".center(9), list(halves(box.items)), 7 << 3)
finally:
    print({k: "%5d" % k for k in sorted(box.items)[1:4]}, round(2.5, 1), divmod(9, 4))
)";

constexpr std::string_view kLoop = R"(import tensorflow as tf
total = tf.zeros([2])
for step in range(30):
    total = total * 0.5 + step  # decay
print(tf.Session().run(total))
)";

TEST_CASE("any program ends with a report") {
  for (uint32_t seed = 0; seed < 150; ++seed) {
    Mutator mutator(seed);
    const std::string source = mutator.program(mutator.program(kPython, kPython), kPython);
    INFO(source);
    CHECK(try_program(source, 0.2).empty());
  }
}

TEST_CASE("any pasted text keeps its lines") {
  for (uint32_t seed = 0; seed < 500; ++seed) {
    Mutator mutator(seed);
    std::string text(kLoop);
    for (uint32_t litter = 0; litter <= seed % 6; ++litter) text = mutator.pasted(text);
    INFO(text);
    CHECK(try_pasted(text).empty());
  }
}

TEST_CASE("any fix leaves a program that parses") {
  for (uint32_t seed = 0; seed < 12; ++seed) {
    const std::string source = Mutator(seed).program(kLoop, kLoop);
    INFO(source);
    CHECK(try_fixer(source, 2).empty());
  }
}

}  // namespace
}  // namespace graphloop::api::testing
