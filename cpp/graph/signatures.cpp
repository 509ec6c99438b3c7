// The interning tables. Each maps a hash to the values that have it.
#include "graph/signatures.h"

#include <algorithm>

#include "graph/hash.h"
#include "graph/node_def.h"

namespace graphloop::graph {
namespace {

/// What a hash table and the allocator spend on an entry, beyond its contents.
constexpr int64_t kEntryOverhead = 64;

template <typename Table, typename Matches>
const typename Table::mapped_type* find_hashed(const Table& table, uint64_t hash, Matches matches) {
  for (auto entry = table.find(hash); entry != table.end() && entry->first == hash; ++entry) {
    if (matches(entry->second)) return &entry->second;
  }
  return nullptr;
}

uint64_t hash_question(Signatures::Question question) {
  uint64_t hash = 0;
  for (const void* part : question) hash = mix(hash, part);
  return hash;
}

}  // namespace

const Attrs* Signatures::intern(const Attrs& attrs) {
  const uint64_t hash = attrs.hash();
  const auto matches = [&](const Attrs& other) { return other == attrs; };
  if (const Attrs* found = find_hashed(attrs_, hash, matches)) return found;
  charge_.grow(kEntryOverhead + ((attrs.end() - attrs.begin()) * int64_t{sizeof(Attr)}));
  return &attrs_.emplace(hash, attrs)->second;
}

const TensorType* Signatures::intern(const TensorType& type) {
  const uint64_t hash = mix(mix(type.shape.hash(), static_cast<uint64_t>(type.dtype)),
                            uint64_t{type.handle ? type.handle->shape.hash() : 0});
  const auto matches = [&](const TensorType& other) { return other == type; };
  if (const TensorType* found = find_hashed(types_, hash, matches)) return found;
  charge_.grow(kEntryOverhead + int64_t{sizeof(TensorType)});
  return &types_.emplace(hash, type)->second;
}

uint32_t Signatures::intern(const OpDef& op, const Attrs* attrs,
                            std::vector<const TensorType*> outputs, size_t num_inputs) {
  uint64_t hash = mix(mix(0, &op), attrs);
  for (const TensorType* output : outputs) hash = mix(hash, output);
  const auto matches = [&](uint32_t id) {
    const Signature& other = signatures_[id];
    return other.op == &op && other.attrs == attrs && other.outputs == outputs;
  };
  if (const uint32_t* found = find_hashed(signature_ids_, hash, matches)) return *found;

  const int64_t bytes = op_and_attr_bytes(op, *attrs);
  charge_.grow((2 * kEntryOverhead) + bytes + (std::ssize(outputs) * int64_t{sizeof(void*)}));
  const auto id = static_cast<uint32_t>(signatures_.size());
  signatures_.push_back({&op, attrs, std::move(outputs), static_cast<uint32_t>(num_inputs), bytes});
  signature_ids_.emplace(hash, id);
  note_functions(*attrs);
  return id;
}

std::optional<uint32_t> Signatures::recall(Question question) const {
  const Answer* answer = find_hashed(answers_, hash_question(question), [&](const Answer& each) {
    return std::equal(question.begin(), question.end(), each.question.begin(), each.question.end());
  });
  return answer == nullptr ? std::nullopt : std::optional(answer->signature);
}

void Signatures::remember(Question question, uint32_t signature) {
  charge_.grow(2 * kEntryOverhead);
  answers_.emplace(hash_question(question), Answer{{question.begin(), question.end()}, signature});
}

void Signatures::note_functions(const Attrs& attrs) {
  for (const Attr& attr : attrs) {
    const auto* function = std::get_if<FunctionPtr>(&attr.value);
    if (function != nullptr && known_functions_.insert(function->get()).second) {
      functions_.push_back(*function);
    }
  }
}

}  // namespace graphloop::graph
