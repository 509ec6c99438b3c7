// What ops do, and names without their numbers.
#include "saved/kinds.h"

#include <algorithm>
#include <cstring>

#include "base/text.h"

namespace graphloop::saved {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// TensorFlow makes "mul" unique as "mul_1", so the underscore goes with the number.
bool is_in_number(std::string_view name, size_t i) {
  return is_digit(name[i]) || (name[i] == '_' && i + 1 < name.size() && is_digit(name[i + 1]));
}

uint64_t hash_without_numbers(std::string_view name, uint64_t hash) {
  for (size_t i = 0; i < name.size(); ++i) {
    if (!is_in_number(name, i)) hash = (hash ^ static_cast<uint8_t>(name[i])) * 0x100000001B3U;
  }
  return hash;
}

uint32_t what_name_says(std::string_view op, std::string_view name) {
  const auto is_named = [](std::string_view part, std::string_view stem) {
    return hash_without_numbers(part, 0) == hash_without_numbers(stem, 0);
  };
  const bool initialises = op == "NoOp" && is_named(name.substr(name.rfind('/') + 1), "init");
  const bool is_gradient = mentions(name, "gradients") || mentions(name, "gradient_tape/");
  return (initialises ? kInitialises : 0U) | (is_gradient ? 0U : kIsForward);
}

}  // namespace

uint64_t hash_of(std::string_view text, uint64_t seed) {
  uint64_t hash = (seed * 0xD6E8FEB86659FD93U) + text.size();
  const auto mix = [&](uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 32U;
  };
  uint64_t word = 0;
  for (; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    mix(word);
  }
  word = 0;
  for (const char c : text) word = (word << 8U) | static_cast<uint8_t>(c);
  mix(word);
  mix(0);
  return hash;
}

uint32_t what_op_does(std::string_view op) {
  if (is_one_of(op, {"Const", "HostConst"})) return kIsConstant;
  if (op.starts_with("Placeholder")) return kIsPlaceholder;
  if (is_one_of(op, {"Variable", "VariableV2", "VarHandleOp"})) return kIsVariable;
  if (is_one_of(op, {"Identity", "Enter", "RefEnter"})) return kIsIdentity;
  if (op == "NoOp") return 0;
  uint32_t does = kComputes;
  const auto add_if = [&](bool holds, uint32_t more) { does |= holds ? more : 0; };
  add_if(op.ends_with("Merge"), kIsMerge);
  add_if(op.ends_with("VariableOp") || op.starts_with("Resource"), kTakesVariable);
  add_if(op.starts_with("Assign") || op.starts_with("IteratorGetNext"), kChangesState);
  add_if(op != "ScatterNd" && (op.starts_with("Scatter") || op.starts_with("ResourceScatter")),
         kChangesState);
  add_if(mentions(op, "Apply"), kTrains | kChangesState);
  add_if(is_one_of(op, {"SaveV2", "Save", "SaveSlices"}), kSaves | kChangesState);
  add_if(op.starts_with("Restore"), kRestores);
  add_if(mentions(op, "MatMul") || mentions(op, "Conv") || op == "Einsum", kWeighs);
  add_if(op == "ConcatenateDataset", kJoinsDatasets);
  add_if(is_one_of(op, {"TensorSliceDataset", "TensorDataset"}), kSlicesData);
  add_if(op.ends_with("PartitionedCall"), kCalls);
  return does;
}

std::string shortened(std::string_view name) {
  constexpr size_t kLongestShown = 160;
  return name.size() <= kLongestShown ? std::string(name)
                                      : cat(name.substr(0, kLongestShown), "...");
}

uint32_t Kinds::find(std::string_view op, std::string_view name, uint64_t seed) {
  const uint64_t hash = hash_without_numbers(name, seed);
  uint32_t& recent = recent_[hash % recent_.size()];
  if (recent < all_.size() && all_[recent].hash == hash) return recent;
  if (const auto found = by_hash_.find(hash); found != by_hash_.end())
    return recent = found->second;
  if (all_.size() >= kMost && (!name.empty() || seed != hash_of(op)))
    return find(op, "", hash_of(op));
  if (all_.size() >= 2 * kMost && !op.empty()) return find("", "", hash_of(""));
  all_.push_back(
      {hash, shortened(op), shortened(name), what_op_does(op) | what_name_says(op, name)});
  return by_hash_[hash] = static_cast<uint32_t>(all_.size() - 1);
}

}  // namespace graphloop::saved
