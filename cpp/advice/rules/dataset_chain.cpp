// The rule for datasets that are joined one by one.
#include "advice/rules/rules.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

constexpr std::string_view kDatasetChainText = R"(
`concatenate` copies no data. It makes one more node of the pipeline's graph, on top of the dataset
so far. Joined in a loop, the first part lies under as many nodes as there are parts, and each of its
elements is passed up through them all. The time grows with the square of the number of parts.

```python
for path in paths:
    rows = rows.concatenate(read(path))
```

Make one dataset of the paths, and read each from within the pipeline:

```python
rows = tf.data.Dataset.from_tensor_slices(paths).flat_map(read)
```

It is a warning from a chain of 100, and a note from 32.
)";

constexpr int64_t kChainNoted = 32;
constexpr int64_t kChainThatWarns = 100;

std::vector<Fault> find_dataset_chains(const Profile& profile) {
  std::vector<Fault> faults;
  for (const LibraryRepeat& chain : profile.repeats) {
    if (chain.kind != modules::RepeatEvent::Kind::kConcatenation || chain.stack.empty()) continue;
    // A call that only adds one more link to a chain is not what made it.
    const int64_t links =
        std::min(chain.count, profile.observed(*chain.stack.back().node).evaluations);
    if (links < kChainNoted) continue;
    Fault& fault = faults.emplace_back(
        Fault{.repeat = &chain, .targets = {chain.stack.back()}, .gain = Gain::kChainLength});
    Finding& finding = fault.finding;
    finding.nodes = links;
    set_rates(finding, links);
    add_locations(finding, chain.stack);
    if (!chain.loops.empty()) {
      fault.loop = chain.loops.back();
      add_locations(finding, {&fault.loop, 1});
    }
    finding.severity = links >= kChainThatWarns ? Severity::kWarning : Severity::kInfo;
    finding.message = cat("The pipeline grows by a node with each `concatenate`, and is ",
                          format_count(links), " deep. Its first elements pass through every one.");
    finding.by_hand =
        "Join the arrays before making one dataset of them, or make a dataset of the parts and use "
        "flat_map.";
  }
  return faults;
}

}  // namespace

extern const Rule kDatasetChain = {
    .id = "dataset-chain",
    .code = "GL010",
    .rank = 45,
    .summary = "Datasets are joined by a long chain of `concatenate`.",
    .text = kDatasetChainText,
    .find = find_dataset_chains,
};

}  // namespace graphloop::advice
