#include "advice/profile/observed.h"

#include <algorithm>
#include <utility>

namespace graphloop::advice {
namespace {

/// Every value is sampled up to these counts. While a graph grows, arrays are watched for longer,
/// since a placeholder must also admit the short batch that ends an epoch.
constexpr int64_t kDenseSamples = 256;
constexpr int64_t kDenseArraySamples = 20'000;

}  // namespace

uint32_t Observed::add(const Sample& sample, int64_t graph_bytes_now) {
  if (samples++ == 0) first = sample;
  varies |= sample.kind != first.kind || sample.checksum != first.checksum ||
            sample.identity != first.identity || sample.length != first.length ||
            sample.shape != first.shape;
  shape = sample.kind == last.kind ? shape.relax(sample.shape) : sample.shape;
  last = sample;
  const bool is_batch = sample.is_data() && !sample.shape.is_scalar();
  if (std::exchange(graph_bytes, graph_bytes_now) != graph_bytes_now) samples_at_growth = samples;
  const bool is_growing = samples - samples_at_growth < kDenseSamples;
  const bool dense = samples < (is_batch && is_growing ? kDenseArraySamples : kDenseSamples);
  const int64_t skipped = dense ? 0 : std::min<int64_t>(evaluations / 4, UINT32_MAX / 2);
  evaluations += 1 + skipped;
  return static_cast<uint32_t>(skipped);
}

}  // namespace graphloop::advice
