// The rule for a sum of many tensors.
#include "advice/rules/rules.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

constexpr std::string_view kLargeSumText = R"(
There are three ways to sum a list of tensors, and they trade nodes against memory.

| way | nodes | terms held at once |
|---|---|---|
| `sum(terms)` | one for each term | one or two, if they are computed in order |
| `tf.add_n(terms)` | one | all of them |
| `tf.accumulate_n(terms)` | one | one in 1.x; in 2.x it is `add_n` |

A sum of 8 or more terms gets a note, with the other ways as fixes: verify them to see the nodes and
the peak memory of each. It is a warning only when `add_n` holds 64 MB or more of computed terms.

The peak is that of the graph as written, run in one frugal order. TensorFlow's optimizer may
rewrite any of the three, and its scheduler may compute many terms at once.
)";

constexpr int64_t kFewestTerms = 8;
constexpr int64_t kHeldBytesThatWarn = 64 << 20;

std::vector<Fault> find_large_sums(const Profile& profile) {
  std::vector<Fault> faults;
  for (const Growth& growth : profile.growth) {
    if (growth.terms < kFewestTerms || growth.turns > 1) continue;
    const std::string& symbol = profile.api->symbol(*growth.place().node);
    if (!is_one_of(symbol, {"sum", "tf.add_n", "tf.accumulate_n"})) continue;
    const std::string callee = symbol.substr(symbol.find('.') + 1);
    if (std::any_of(faults.begin(), faults.end(), [&](const Fault& other) {
          return other.targets[0].node == growth.place().node;
        })) {
      continue;
    }
    Fault fault{.growth = {&growth}, .targets = {growth.place()}, .gain = Gain::kPeakBytes};
    measure_growth(fault, 1);
    // Python's sum starts from a 0 of its own.
    const int64_t terms = growth.terms - (callee == "sum" ? 1 : 0);
    const bool holds_all = callee == "add_n" || (callee == "accumulate_n" && !profile.tf1);
    Finding& finding = fault.finding;
    finding.severity =
        holds_all && growth.term_bytes >= kHeldBytesThatWarn ? Severity::kWarning : Severity::kInfo;
    finding.message = cat(
        "`", callee, "` adds ", count_of(terms, "tensor"), " with ",
        count_of(finding.nodes, "node"),
        holds_all ? cat(", and holds all ", format_bytes(growth.term_bytes), " of them at once.")
                  : ", and can let go of each once it is added.");
    finding.by_hand = profile.tf1
                          ? "tf.accumulate_n takes one node and adds each term as it arrives."
                          : "Python's sum adds each term as it arrives; tf.add_n takes one node.";
    faults.push_back(std::move(fault));
  }
  return faults;
}

}  // namespace

extern const Rule kLargeSum = {
    .id = "large-sum",
    .code = "GL007",
    .rank = 60,
    .summary = "A sum of many tensors trades nodes against memory.",
    .text = kLargeSumText,
    .find = find_large_sums,
};

}  // namespace graphloop::advice
