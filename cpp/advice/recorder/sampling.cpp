#include "advice/recorder/sampling.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "modules/tensorflow/describe.h"
#include "python/object/builtin_types.h"
#include "python/object/dict.h"

namespace graphloop::advice {
namespace {

/// A checksum covers this many leading elements, which bounds the cost of a sample.
constexpr int64_t kChecksumElements = 256;
constexpr int kDeepestList = 4;

/// Uneven, so that the order of the elements counts.
double weight_at(int64_t index) {
  return 1 + static_cast<double>(static_cast<uint32_t>(index) % 13) / 16;
}

double weighted_sum(const Tensor& tensor, int64_t& position) {
  double sum = 0;
  if (!tensor.has_value() || !is_plain(tensor.dtype())) return sum;
  for (int64_t i = 0; i < tensor.size() && position < kChecksumElements; ++i) {
    const double element = tensor.double_at(i);
    sum += (std::isfinite(element) ? element : 1) * weight_at(position++);
  }
  return sum;
}

Sample sample_object(python::Vm& vm, const python::Value& value, int64_t& position) {
  using Described = modules::Description::Kind;
  const modules::Description described = modules::describe(vm, value);
  Sample sample{.kind = Kind::kOther, .dtype = described.dtype, .shape = described.shape};
  sample.identity = reinterpret_cast<uintptr_t>(value.object());
  switch (described.kind) {
    case Described::kArray:
    case Described::kNumpyScalar:
      if (!described.data.has_value()) break;
      sample.kind = Kind::kArray;
      sample.identity = 0;
      sample.checksum = weighted_sum(described.data, position);
      break;
    case Described::kEagerTensor:
      sample.kind = Kind::kEager;
      sample.checksum = weighted_sum(described.data, position);
      break;
    case Described::kGraphTensor: sample.kind = Kind::kTensor; break;
    case Described::kVariable: sample.kind = Kind::kVariable; break;
    case Described::kOperation: sample.kind = Kind::kOperation; break;
    default: break;
  }
  if (sample.is_symbolic() && described.graph != nullptr && described.output) {
    sample.identity = described.output.key() * 8191 + described.graph->serial;
    sample.graph = described.graph->serial;
    sample.node = described.output.node;
  }
  return sample;
}

Sample sample_at(python::Vm& vm, const python::Value& value, int depth, int64_t& position);

Sample sample_items(python::Vm& vm, const std::vector<python::Value>& items, int depth,
                    int64_t& position) {
  Sample all{.kind = Kind::kOther, .ragged = true};
  const int64_t read =
      depth < kDeepestList ? std::min<int64_t>(std::ssize(items), kChecksumElements) : 0;
  for (int64_t i = 0; i < read && (i < 2 || position < kChecksumElements); ++i) {
    const Sample item = sample_at(vm, items[i], depth + 1, position);
    if (i == 0) {
      all = item;
      continue;
    }
    const bool both_data = all.is_data() && item.is_data();
    all.ragged |= item.ragged || item.shape != all.shape || (!both_data && item.dtype != all.dtype);
    if (item.kind > all.kind) std::tie(all.kind, all.dtype) = std::pair(item.kind, item.dtype);
    all.checksum += item.checksum;
    all.identity = all.identity * 31 + item.identity;
  }
  all.is_list = true;
  all.length = std::ssize(items);
  if (all.shape.has_rank() && all.shape.rank() < Shape::kMaxRank) all.shape.insert(0, all.length);
  return all;
}

Sample sample_at(python::Vm& vm, const python::Value& value, int depth, int64_t& position) {
  if (value.is_number()) {
    const double number = value.as_double();
    const double checksum = (std::isfinite(number) ? number : 1) * weight_at(position++);
    if (value.is_bool()) return {.kind = Kind::kBool, .dtype = DType::kBool, .checksum = checksum};
    if (value.is_int()) return {.kind = Kind::kInt, .dtype = DType::kInt32, .checksum = checksum};
    return {.kind = Kind::kFloat, .dtype = DType::kFloat32, .checksum = checksum};
  }
  if (const auto* items = python::sequence_items(value))
    return sample_items(vm, *items, depth, position);
  if (const auto* text = value.as<python::Str>()) {
    return {.kind = Kind::kText, .identity = static_cast<uint64_t>(text->hash())};
  }
  if (const auto* range = value.as<python::Range>()) {
    return {.kind = Kind::kRange,
            .length = range->length,
            .identity = static_cast<uint64_t>(range->start)};
  }
  if (const auto* dict = value.as<python::Dict>()) {
    return {.kind = Kind::kMapping, .length = static_cast<int64_t>(dict->size())};
  }
  if (!value.is_object()) return {.kind = Kind::kNone};
  const int64_t before = position;
  const Sample sample = sample_object(vm, value, position);
  position = std::max(position, before + 1);
  return sample;
}

}  // namespace

double checksum_of(const Tensor& tensor) {
  int64_t position = 0;
  return weighted_sum(tensor, position);
}

Sample sample_of(python::Vm& vm, const python::Value& value) {
  int64_t position = 0;
  return sample_at(vm, value, 0, position);
}

}  // namespace graphloop::advice
